#include "cli/input/statement.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/input/element.h"
#include "cli/input/trace.h"

/* The file of preprocessed columns that was read last. */
typedef struct preprocessed_file {
    const command_line *line;
    char path[2 * PATH_MAX];
    trace_file read;
} preprocessed_file;

static const char *listed_name(const void *names, size_t column)
{
    return ((const char *const *)names)[column];
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return other && stat(one, &first) == 0 && stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static weft_status read_preprocessed(weft_trace *values, void *context, const weft_air_file *file,
                                     weft_error *error)
{
    preprocessed_file *last = context;
    const command_line *line = last->line;
    const char *air = line->operands[0];
    const char *slash = file->path[0] == '/' ? NULL : strrchr(air, '/');
    trace_free(&last->read);
    (void)snprintf(last->path, sizeof last->path, "%.*s%s", slash ? (int)(slash + 1 - air) : 0, air,
                   file->path);
    weft_status status = matrix_read(
        &last->read, last->path,
        (column_set){file->field, file->columns, listed_name, (const void *)file->names}, error);
    *values = last->read.trace;
    if (is_same_file(last->path, line->output) || is_same_file(last->path, line->dot) ||
        is_same_file(last->path, line->timeline)) {
        return weft_fail(error, WEFT_INVALID, "%s is an input, and will not be overwritten",
                         last->path);
    }
    return status;
}

static weft_status read_air(weft_air **air, const command_line *line, weft_error *error)
{
    input_file file;
    preprocessed_file last = {.line = line};
    weft_status status = file_open(&file, line->operands[0], error);
    if (status == WEFT_OK) {
        status = weft_air_parse_with(air, file.bytes, file.size, file.path, read_preprocessed,
                                     &last, error);
    }
    trace_free(&last.read);
    file_close(&file);
    return status;
}

/* Values are separated by commas or white space. It counts them all, but keeps only as many as the
 * AIR takes. On failure `line` is that of the bad value. */
static weft_status read_values(statement *read, size_t *line, const char *cursor, const char *end,
                               weft_error *error)
{
    const weft_air_info *info = weft_air_describe(read->air);
    bool after_value = false;
    while (cursor < end) {
        const char *start = cursor;
        if (isspace((unsigned char)*start) || (*start == ',' && after_value)) {
            *line += *start == '\n';
            after_value &= *cursor++ != ',';
            continue;
        }
        while (cursor < end && *cursor != ',' && !isspace((unsigned char)*cursor)) {
            cursor++;
        }
        if (cursor == start) {
            return weft_fail(error, WEFT_INVALID, "a value is missing before a comma");
        }
        uint32_t value;
        weft_status status = element_from_text(&value, start, (size_t)(cursor - start),
                                               weft_field_describe(info->field), error);
        if (status != WEFT_OK) {
            return status;
        }
        if (read->public_count < info->public_values) {
            read->public_values[read->public_count] = value;
        }
        read->public_count++;
        after_value = true;
    }
    return WEFT_OK;
}

static weft_status read_public(statement *read, const char *option, weft_error *error)
{
    size_t line = 1;
    if (option[0] != '@') {
        weft_status status = read_values(read, &line, option, option + strlen(option), error);
        return status == WEFT_OK
                   ? status
                   : weft_fail(error, status, "--public: %s (@FILE reads a file)", error->message);
    }
    input_file file;
    weft_status status = file_open(&file, option + 1, error);
    if (status == WEFT_OK) {
        status = read_values(read, &line, file_text(&file), file.bytes + file.size, error);
        if (status != WEFT_OK) {
            weft_fail(error, status, "%s:%zu: %s", file.path, line, error->message);
        }
    }
    file_close(&file);
    return status;
}

static weft_status refuse_count(const statement *read, const char *path, weft_error *error)
{
    size_t expected = weft_air_describe(read->air)->public_values;
    weft_fail(error, WEFT_INVALID, "%s takes %zu public value%s", path, expected,
              expected == 1 ? "" : "s");
    const size_t most_names = 4;
    for (size_t index = 0; index < expected && index <= most_names; index++) {
        weft_fail(error, WEFT_INVALID, "%s%s%s%s", error->message, index ? ", " : " (",
                  index < most_names ? weft_air_public_name(read->air, index) : "...",
                  index + 1 == expected || index == most_names ? ")" : "");
    }
    if (read->public_count == 0) {
        return weft_fail(error, WEFT_INVALID, "%s; pass --public V,V,... or --public @FILE",
                         error->message);
    }
    return weft_fail(error, WEFT_INVALID, "%s, but --public gives %zu", error->message,
                     read->public_count);
}

static weft_status add_public(statement *read, const char *name, const char *option,
                              weft_error *error)
{
    size_t expected = weft_air_describe(read->air)->public_values;
    read->public_values = calloc(expected + 1, sizeof *read->public_values);
    if (!read->public_values) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the public values");
    }
    weft_status status = read_public(read, option, error);
    if (status == WEFT_OK && read->public_count != expected) {
        return refuse_count(read, name, error);
    }
    return status;
}

weft_status statement_read(statement *read, const command_line *line, weft_error *error)
{
    *read = (statement){0};
    weft_status status = read_air(&read->air, line, error);
    if (status != WEFT_OK || (line->dry_run && !line->public_values)) {
        return status;
    }
    return add_public(read, line->operands[0], line->public_values ? line->public_values : "",
                      error);
}

weft_status statement_parse(statement *read, const char *text, const char *name,
                            const char *public_values, weft_error *error)
{
    *read = (statement){0};
    weft_status status = weft_air_parse(&read->air, text, strlen(text), name, error);
    return status == WEFT_OK ? add_public(read, name, public_values, error) : status;
}

void statement_free(statement *read)
{
    weft_air_destroy(read->air);
    free(read->public_values);
}
