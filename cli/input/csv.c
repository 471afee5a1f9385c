/* Traces as CSV. Empty cells are passed over, and a row that has any value must have them all. */
#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input/element.h"
#include "cli/input/trace.h"

#define NO_COLUMN SIZE_MAX

typedef struct named_column {
    const char *name;
    size_t column;
} named_column;

typedef enum row_kind { UNDECIDED, HEADER, VALUES } row_kind;

typedef struct csv_reader {
    trace_file *read;
    const weft_air *air;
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
    weft_status status;
    weft_error *error;
} csv_reader;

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
        return weft_fail(reader->error, WEFT_INVALID,
                         "`%s` is neither a number nor a column of the AIR, such as `%s`",
                         quote(name, strlen(name)).text, weft_air_column_name(reader->air, 0));
    }
    if (reader->filled_in[found->column]) {
        return weft_fail(reader->error, WEFT_INVALID, "the header names `%s` twice", found->name);
    }
    if (position > reader->columns) {
        return weft_fail(reader->error, WEFT_INVALID, "the header has cells without a name");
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
        return position == 0
                   ? WEFT_OK
                   : weft_fail(reader->error, WEFT_INVALID,
                               "cell %zu holds `%s`, but belongs to none of the AIR's %zu "
                               "columns",
                               position + 1, quote(text, length).text, reader->columns);
    }
    if (!make_room_for_row(reader)) {
        return weft_fail(reader->error, WEFT_EXHAUSTED, "out of memory");
    }
    reader->filled_in[column] = reader->record;
    reader->filled++;
    trace_file *read = reader->read;
    uint32_t *element = &read->converted[read->trace.rows * reader->columns + column];
    weft_status status = element_from_text(element, text, length, reader->field, reader->error);
    return status == WEFT_OK
               ? status
               : weft_fail(reader->error, status, "column %s: %s",
                           weft_air_column_name(reader->air, column), reader->error->message);
}

/* The first cell of the file says whether there is a header, since no name starts like a number. */
static void decide_kind(csv_reader *reader, char initial)
{
    reader->kind =
        isdigit((unsigned char)initial) || initial == '-' || initial == '+' ? VALUES : HEADER;
    for (size_t position = 0; position <= reader->columns; position++) {
        bool in_order = reader->kind == VALUES && position < reader->columns;
        reader->column_at[position] = in_order ? position : NO_COLUMN;
    }
}

static void on_cell(void *cell, size_t length, void *context)
{
    csv_reader *reader = context;
    size_t position = reader->position++;
    const char *text = cell;
    if (reader->status != WEFT_OK || length == 0) {
        return;
    }
    if (reader->kind == UNDECIDED) {
        decide_kind(reader, text[0]);
    }
    reader->status = reader->kind == HEADER ? take_name(reader, text, position)
                                            : take_value(reader, text, length, position);
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    csv_reader *reader = context;
    reader->position = 0;
    if (reader->status != WEFT_OK || reader->filled == 0) {
        return;
    }
    if (reader->filled < reader->columns) {
        size_t missing = 0;
        while (reader->filled_in[missing] == reader->record) {
            missing++;
        }
        reader->status = weft_fail(reader->error, WEFT_INVALID,
                                   "the %s has %zu of the AIR's %zu columns, and lacks %s",
                                   reader->kind == HEADER ? "header" : "row", reader->filled,
                                   reader->columns, weft_air_column_name(reader->air, missing));
    }
    reader->read->trace.rows += reader->kind == VALUES;
    reader->kind = VALUES;
    reader->filled = 0;
    reader->record++;
}

/* Just past the line's LF, CRLF or CR. */
static const char *line_end(const char *cursor, const char *end)
{
    while (cursor < end && *cursor != '\n' && *cursor != '\r') {
        cursor++;
    }
    cursor += end - cursor >= 2 && cursor[0] == '\r' && cursor[1] == '\n';
    return cursor + (cursor < end);
}

/* No name or value holds any of these, so the first line that is not blank shows which is used. A
 * comma or a space beside one of the others is part of a cell. */
static unsigned char find_delimiter(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start)) {
        start++;
    }
    const char *stop = line_end(start, end);
    while (stop > start && isspace((unsigned char)stop[-1])) {
        stop--;
    }
    for (const char *candidate = ";|,\t"; *candidate; candidate++) {
        if (memchr(start, *candidate, (size_t)(stop - start))) {
            return (unsigned char)*candidate;
        }
    }
    return ',';
}

/* Feeds the parser a line at a time, to know the line of an error, which it returns. */
static size_t parse_lines(csv_reader *reader, struct csv_parser *parser)
{
    const input_file *file = &reader->read->file;
    const char *cursor = file_text(file);
    const char *end = file->bytes + file->size;
    csv_set_delim(parser, find_delimiter(cursor, end));
    size_t line = 0;
    bool parsed = true;
    while (cursor < end && parsed && reader->status == WEFT_OK) {
        size_t length = (size_t)(line_end(cursor, end) - cursor);
        parsed = csv_parse(parser, cursor, length, on_cell, on_row_end, reader) == length;
        cursor += length;
        line++;
    }
    parsed = parsed && csv_fini(parser, on_cell, on_row_end, reader) == 0;
    if (!parsed && reader->status == WEFT_OK) {
        reader->status =
            csv_error(parser) == CSV_EPARSE
                ? weft_fail(reader->error, WEFT_INVALID, "a quote is misplaced or not closed")
                : weft_fail(reader->error, WEFT_EXHAUSTED, "out of memory");
    }
    return line;
}

weft_status csv_read(trace_file *read, const weft_air *air, weft_error *error)
{
    const weft_air_info *info = weft_air_describe(air);
    csv_reader reader = {.read = read,
                         .air = air,
                         .field = weft_field_describe(info->field),
                         .columns = info->columns,
                         .by_name = calloc(info->columns, sizeof *reader.by_name),
                         .column_at = calloc(info->columns + 1, sizeof *reader.column_at),
                         .filled_in = calloc(info->columns, sizeof *reader.filled_in),
                         .record = 1,
                         .error = error};
    read->trace.columns = info->columns;
    struct csv_parser parser;
    if (reader.by_name && reader.column_at && reader.filled_in &&
        csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL) == 0) {
        for (size_t column = 0; column < info->columns; column++) {
            reader.by_name[column] = (named_column){weft_air_column_name(air, column), column};
        }
        qsort(reader.by_name, info->columns, sizeof *reader.by_name, compare_names);
        size_t line = parse_lines(&reader, &parser);
        if (reader.status != WEFT_OK) {
            weft_fail(error, reader.status, "%s:%zu: %s", read->file.path, line, error->message);
        }
        csv_free(&parser);
    } else {
        reader.status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for %s", read->file.path);
    }
    free(reader.by_name);
    free(reader.column_at);
    free(reader.filled_in);
    return reader.status;
}
