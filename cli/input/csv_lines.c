#include "cli/input/csv_lines.h"

#include <csv.h>
#include <string.h>

const char *csv_line_end(const char *cursor, const char *end)
{
    while (cursor < end && *cursor != '\n' && *cursor != '\r') {
        cursor++;
    }
    cursor += end - cursor >= 2 && cursor[0] == '\r' && cursor[1] == '\n';
    return cursor + (cursor < end);
}

/* No name or value holds any of these, so the first line that is not blank shows which is used. A
 * comma or a space beside one of the others is part of a cell. */
unsigned char csv_delimiter(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start)) {
        start++;
    }
    const char *stop = csv_line_end(start, end);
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

/* Feeds the parser a line at a time, to know the line of an error. */
weft_status csv_run(csv_pass *pass, const char *path)
{
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL) != 0) {
        return pass->status = weft_fail(pass->error, WEFT_EXHAUSTED, "out of memory for %s", path);
    }
    csv_set_delim(&parser, pass->delimiter);
    bool parsed = true;
    for (;; pass->line++) {
        const char *next = csv_line_end(pass->cursor, pass->end);
        size_t length = (size_t)(next - pass->cursor);
        parsed = csv_parse(&parser, pass->cursor, length, pass->on_cell, pass->on_row_end, pass) ==
                 length;
        if (next == pass->end || !parsed || pass->done || pass->status != WEFT_OK) {
            break;
        }
        pass->cursor = next;
    }
    parsed = parsed && csv_fini(&parser, pass->on_cell, pass->on_row_end, pass) == 0;
    if (!parsed && pass->status == WEFT_OK) {
        pass->status =
            csv_error(&parser) == CSV_EPARSE
                ? weft_fail(pass->error, WEFT_INVALID, "a quote is misplaced or not closed")
                : weft_fail(pass->error, WEFT_EXHAUSTED, "out of memory");
    }
    csv_free(&parser);
    return pass->status == WEFT_OK ? WEFT_OK
                                   : weft_fail(pass->error, pass->status, "%s:%zu: %s", path,
                                               pass->line, pass->error->message);
}
