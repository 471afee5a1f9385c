/* The top of a CSV whose columns are not known: titles, a header, and the first row of values.
 *
 * A row of words could also be data that has gone wrong, such as "unknown". So only the last one is
 * the header, and those above it must look like titles. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/input/csv_lines.h"

typedef struct text_row {
    size_t line;
    size_t first, end, filled; /* the positions of its cells that are not empty, and their number */
    bool comment;              /* it starts with '#' */
    bool prose;                /* its first cell has a space */
    bool numbered;             /* and a number after one */
    bool has_number;           /* as a cell */
} text_row;

typedef struct survey {
    csv_pass pass;
    quotation names[MAX_FREE_COLUMNS + 1];
    size_t position;
    text_row row, header;
    bool in_values;
    const char *values; /* where they start */
} survey;

/* Where the first letter or digit is, or else the end. In UTF-8 these three bytes start the signs,
 * spaces and full-width forms, and the others start letters. */
static const char *skip_signs(const char *text)
{
    while (*text && !isalnum((unsigned char)*text) &&
           ((unsigned char)*text < 0xc0 || strchr("\xc2\xe2\xef", *text))) {
        text++;
    }
    return text;
}

/* A name has a letter before any digit, unlike `(5)`, `$5` or `.5`. And it is not what programs
 * write in place of a number. */
static bool is_value(const char *text)
{
    static const char *const words[] = {"nan",  "inf",  "infinity", "na",   "n/a",  "#n/a",
                                        "null", "none", "<na>",     "true", "false"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            return true;
        }
    }
    if (text[0] == '#') {
        return isupper((unsigned char)text[1]) && strchr("!?", text[strlen(text) - 1]);
    }
    char initial = *skip_signs(text);
    return starts_number(text[0]) || !initial || isdigit((unsigned char)initial);
}

static bool has_number_after_space(const char *text)
{
    while ((text = strchr(text, ' '))) {
        text += strspn(text, " +-");
        if (isdigit((unsigned char)*text)) {
            return true;
        }
    }
    return false;
}

static void on_cell(void *cell, size_t length, void *context)
{
    survey *self = context;
    const char *text = cell;
    size_t position = self->position++;
    if (length == 0 || self->pass.done || self->pass.status != WEFT_OK) {
        return;
    }
    if (self->row.filled++ == 0) {
        self->in_values = is_value(text);
        self->values = self->pass.cursor;
        self->row = (text_row){self->pass.line,
                               position,
                               .filled = 1,
                               .comment = text[0] == '#',
                               .prose = strchr(text, ' '),
                               .numbered = has_number_after_space(text)};
    }
    self->row.end = position + 1;
    self->row.has_number |= starts_number(text[0]);
    if (!self->in_values && position <= MAX_FREE_COLUMNS) {
        /* numpy.savetxt writes its header as a comment. */
        size_t marks = position == 0 ? strspn(text, "# ") : 0;
        self->names[position] = quote(text + marks, length - marks);
    }
}

/* A sentence is a title, unless it has as many cells as a row of several. */
static bool may_be_header_of(text_row above, text_row row)
{
    bool same_cells = above.filled == row.filled && row.filled > 1;
    return above.line + 1 == row.line && !above.comment &&
           (above.prose ? same_cells : above.filled >= row.filled);
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    survey *self = context;
    self->position = 0;
    if (self->row.filled == 0 || self->pass.done || self->pass.status != WEFT_OK) {
        return;
    }
    if (self->in_values) {
        self->pass.done = true;
        return;
    }
    if (may_be_header_of(self->header, self->row)) {
        self->pass.status = weft_fail(
            self->pass.error, WEFT_INVALID,
            "`%s` is not a number, and the line above looks like the header; if that is a title, "
            "remove it",
            self->names[self->row.first].text);
    }
    self->header = self->row;
    self->row = (text_row){0};
}

/* A title need not have the delimiter. */
static const char *first_line_of_values(const char *start, const char *end)
{
    for (const char *line = start; line < end; line = csv_line_end(line, end)) {
        const char *initial = line;
        while (initial + 1 < end && strchr("\" \t,;|", *initial)) {
            initial++;
        }
        if (starts_number(*initial)) {
            return line;
        }
    }
    return start;
}

static const char *header_problem(text_row header, text_row values)
{
    if (header.has_number) {
        return "it has both words and numbers, so it is neither a header nor a row of values";
    }
    if (header.numbered && !header.comment && values.end == 1) {
        return "it has both words and a number, so it may be a value; if it is a title or the "
               "header, put `#` before it";
    }
    if (header.first > 1 || header.filled != header.end - header.first) {
        return "the header has cells without a name";
    }
    return header.end == values.end ? NULL
                                    : "it is taken for the header, but the row of values after it "
                                      "has another number of cells; if it is a title, remove it";
}

weft_status csv_survey(trace_file *read, csv_pass *values, size_t *skipped)
{
    const char *path = read->file.path;
    values->delimiter =
        csv_delimiter(first_line_of_values(values->cursor, values->end), values->end);
    survey self = {.pass = *values};
    self.pass.on_cell = on_cell;
    self.pass.on_row_end = on_row_end;
    if (csv_run(&self.pass, path) != WEFT_OK) {
        return self.pass.status;
    }
    if (!self.in_values) {
        return weft_fail(values->error, WEFT_INVALID, "%s has no rows of numbers", path);
    }
    const char *problem = self.header.filled ? header_problem(self.header, self.row) : NULL;
    if (problem) {
        return weft_fail(values->error, WEFT_INVALID, "%s:%zu: %s", path, self.header.line,
                         problem);
    }
    *skipped = self.header.first;
    size_t columns = read->trace.columns = self.row.end - *skipped;
    if (columns > MAX_FREE_COLUMNS) {
        return weft_fail(values->error, WEFT_INVALID, "%s has %zu columns; the most are %d", path,
                         columns, MAX_FREE_COLUMNS);
    }
    values->cursor = self.values;
    values->line = self.row.line;
    if (self.header.filled) {
        read->header = malloc(columns * sizeof *read->header);
        if (!read->header) {
            return weft_fail(values->error, WEFT_EXHAUSTED, "out of memory for %s", path);
        }
        memcpy(read->header, self.names + *skipped, columns * sizeof *read->header);
    }
    return WEFT_OK;
}
