/* Traces as CSV. Empty cells are passed over, and a row that has any value must have them all. */
#include <stdlib.h>
#include <string.h>

#include "cli/input/csv_lines.h"

#define NO_COLUMN SIZE_MAX

typedef struct named_column {
    const char *name;
    size_t column;
} named_column;

typedef enum row_kind { UNDECIDED, HEADER, VALUES } row_kind;

typedef struct csv_reader {
    csv_pass pass;
    trace_file *read;
    column_set wanted;
    const weft_field_info *field;
    size_t columns;
    named_column *by_name;
    size_t *column_at; /* for each of columns + 1 positions in a row */
    size_t *filled_in; /* for each column, the last record that gave it */
    size_t capacity;   /* in rows */
    row_kind kind;
    size_t record;   /* counts the rows that are not blank, from 1 */
    size_t position; /* of the next cell */
    size_t filled;
    bool indexed; /* the row has its number, and so is not blank */
} csv_reader;

static const char *owner_of(const csv_reader *reader)
{
    return reader->wanted.count ? "AIR" : "file";
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const named_column *)one)->name, ((const named_column *)other)->name);
}

static weft_status take_name(csv_reader *reader, const char *name, size_t position)
{
    /* numpy.savetxt writes its header as a comment. */
    named_column key = {name + (position == 0 ? strspn(name, "# ") : 0), 0};
    const named_column *found =
        bsearch(&key, reader->by_name, reader->columns, sizeof key, compare_names);
    if (!found) {
        return weft_fail(reader->pass.error, WEFT_INVALID,
                         "`%s` is neither a number nor a column of the AIR, such as `%s`",
                         quote(name, strlen(name)).text,
                         column_label(reader->read, reader->wanted, 0).text);
    }
    if (reader->filled_in[found->column]) {
        return weft_fail(reader->pass.error, WEFT_INVALID, "the header names `%s` twice",
                         found->name);
    }
    if (position > reader->columns) {
        return weft_fail(reader->pass.error, WEFT_INVALID, "the header has cells without a name");
    }
    reader->column_at[position] = found->column;
    reader->filled_in[found->column] = reader->record;
    reader->filled++;
    return WEFT_OK;
}

static bool make_room_for_row(csv_reader *reader)
{
    trace_file *read = reader->read;
    if (read->trace.rows < reader->capacity) {
        return true;
    }
    reader->capacity = reader->capacity ? 2 * reader->capacity : 1;
    uint32_t *moved =
        reallocarray(read->converted, reader->capacity, reader->columns * sizeof *moved);
    read->converted = moved ? moved : read->converted;
    return moved;
}

static weft_status take_value(csv_reader *reader, const char *text, size_t length, size_t position)
{
    size_t column = position <= reader->columns ? reader->column_at[position] : NO_COLUMN;
    if (column == NO_COLUMN) {
        /* A first column without a name is the index that pandas and R write. */
        reader->indexed = position == 0;
        return position == 0 ? WEFT_OK
                             : weft_fail(reader->pass.error, WEFT_INVALID,
                                         "cell %zu holds `%s`, but belongs to none of the %s's %zu "
                                         "columns",
                                         position + 1, quote(text, length).text, owner_of(reader),
                                         reader->columns);
    }
    if (!make_room_for_row(reader)) {
        return weft_fail(reader->pass.error, WEFT_EXHAUSTED, "out of memory");
    }
    reader->filled_in[column] = reader->record;
    reader->filled++;
    trace_file *read = reader->read;
    uint32_t *element = &read->converted[read->trace.rows * reader->columns + column];
    weft_status status =
        element_from_text(element, text, length, reader->field, reader->pass.error);
    return status == WEFT_OK ? status
                             : weft_fail(reader->pass.error, status, "column %s: %s",
                                         column_label(reader->read, reader->wanted, column).text,
                                         reader->pass.error->message);
}

/* Without a header to place them, the columns follow the `skipped` cells in order. */
static void place_columns(csv_reader *reader, row_kind kind, size_t skipped)
{
    reader->kind = kind;
    for (size_t position = 0; position <= reader->columns; position++) {
        bool in_order = kind == VALUES && position - skipped < reader->columns;
        reader->column_at[position] = in_order ? position - skipped : NO_COLUMN;
    }
}

static void on_cell(void *cell, size_t length, void *context)
{
    csv_reader *reader = context;
    size_t position = reader->position++;
    const char *text = cell;
    if (reader->pass.status != WEFT_OK || length == 0) {
        return;
    }
    if (reader->kind == UNDECIDED) {
        place_columns(reader, starts_number(text[0]) ? VALUES : HEADER, 0);
    }
    reader->pass.status = reader->kind == HEADER ? take_name(reader, text, position)
                                                 : take_value(reader, text, length, position);
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    csv_reader *reader = context;
    reader->position = 0;
    if (reader->pass.status != WEFT_OK || (reader->filled == 0 && !reader->indexed)) {
        return;
    }
    if (reader->filled < reader->columns) {
        size_t missing = 0;
        while (reader->filled_in[missing] == reader->record) {
            missing++;
        }
        reader->pass.status =
            weft_fail(reader->pass.error, WEFT_INVALID,
                      "the %s has %zu of the %s's %zu columns, and lacks %s%s",
                      reader->kind == HEADER ? "header" : "row", reader->filled, owner_of(reader),
                      reader->columns, reader->wanted.count ? "" : "column ",
                      column_label(reader->read, reader->wanted, missing).text);
    }
    reader->read->trace.rows += reader->kind == VALUES;
    reader->kind = VALUES;
    reader->filled = 0;
    reader->indexed = false;
    reader->record++;
}

static void list_names(csv_reader *reader)
{
    column_set wanted = reader->wanted;
    for (size_t column = 0; column < wanted.count; column++) {
        reader->by_name[column] = (named_column){wanted.name(wanted.owner, column), column};
    }
    qsort(reader->by_name, wanted.count, sizeof *reader->by_name, compare_names);
}

weft_status csv_read(trace_file *read, column_set wanted, weft_error *error)
{
    const char *start = file_text(&read->file);
    const char *end = read->file.bytes + read->file.size;
    csv_pass pass = {start, end, 1, csv_delimiter(start, end), on_cell, on_row_end, .error = error};
    size_t skipped = 0;
    read->trace.columns = wanted.count;
    weft_status status = wanted.count ? WEFT_OK : csv_survey(read, &pass, &skipped);
    if (status != WEFT_OK) {
        return status;
    }
    size_t columns = read->trace.columns;
    csv_reader reader = {.pass = pass,
                         .read = read,
                         .wanted = wanted,
                         .field = weft_field_describe(wanted.field),
                         .columns = columns,
                         .by_name = calloc(columns, sizeof *reader.by_name),
                         .column_at = calloc(columns + 1, sizeof *reader.column_at),
                         .filled_in = calloc(columns, sizeof *reader.filled_in),
                         .record = 1};
    if (reader.by_name && reader.column_at && reader.filled_in) {
        wanted.count ? list_names(&reader) : place_columns(&reader, VALUES, skipped);
        status = csv_run(&reader.pass, read->file.path);
    } else {
        status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for %s", read->file.path);
    }
    free(reader.by_name);
    free(reader.column_at);
    free(reader.filled_in);
    return status;
}
