#include "cli/input/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const input_file *file, const char *magic)
{
    return file->size >= strlen(magic) && memcmp(file->bytes, magic, strlen(magic)) == 0;
}

static weft_status read_by_format(trace_file *read, column_set wanted, weft_error *error)
{
    const input_file *file = &read->file;
    if (starts_with(file, NPY_MAGIC)) {
        return npy_read(read, wanted, error);
    }
    if (starts_with(file, "PK\x03\x04")) {
        return weft_fail(error, WEFT_INVALID,
                         "%s is a zip archive, such as .npz or .xlsx; save it as .npy or CSV",
                         file->path);
    }
    if (memchr(file->bytes, '\0', file->size < 4096 ? file->size : 4096)) {
        return weft_fail(error, WEFT_INVALID, "%s is neither a .npy file nor a CSV in UTF-8",
                         file->path);
    }
    return csv_read(read, wanted, error);
}

weft_status matrix_read(trace_file *read, const char *path, column_set wanted, weft_error *error)
{
    *read = (trace_file){0};
    weft_status status = file_open(&read->file, path, error);
    if (status == WEFT_OK) {
        status = read_by_format(read, wanted, error);
    }
    if (read->converted) {
        read->trace.values = read->converted;
        file_close(&read->file);
    }
    if (status == WEFT_OK && read->trace.rows == 0) {
        return weft_fail(error, WEFT_INVALID, "%s has 0 rows", path);
    }
    return status;
}

static const char *table_column(const void *table, size_t column)
{
    return weft_table_column_name(table, column);
}

weft_status trace_read(trace_file *read, const char *path, const weft_table *table,
                       weft_error *error)
{
    const weft_table_info *info = weft_table_describe(table);
    weft_status status = matrix_read(
        read, path, (column_set){info->field, info->columns, table_column, table}, error);
    size_t rows = read->trace.rows;
    if (status == WEFT_OK && (rows & (rows - 1))) {
        return weft_fail(error, WEFT_INVALID,
                         "%s has %zu rows, but the height must be a power of two", path, rows);
    }
    return status;
}

void trace_free(trace_file *read)
{
    file_close(&read->file);
    free(read->converted);
    free(read->header);
}

quotation column_label(const trace_file *read, column_set wanted, size_t column)
{
    if (wanted.count) {
        const char *name = wanted.name(wanted.owner, column);
        return quote(name, strlen(name));
    }
    quotation number;
    (void)snprintf(number.text, sizeof number.text, "%zu", column);
    return read->header ? read->header[column] : number;
}
