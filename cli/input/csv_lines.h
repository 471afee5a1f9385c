/* What both passes over a CSV share. */
#ifndef WEFT_CLI_INPUT_CSV_LINES_H
#define WEFT_CLI_INPUT_CSV_LINES_H

#include <ctype.h>

#include "cli/input/trace.h"

/* The first member of what the two functions are given. They set the status, or `done`, to stop. */
typedef struct csv_pass {
    const char *cursor, *end; /* from the line that is being parsed on */
    size_t line;              /* its number */
    unsigned char delimiter;
    void (*on_cell)(void *cell, size_t length, void *pass);
    void (*on_row_end)(int terminator, void *pass);
    bool done;
    weft_status status;
    weft_error *error;
} csv_pass;

/* Puts the file and the line before the message of a failure. */
weft_status csv_run(csv_pass *pass, const char *path);

/* Just past the line's LF, CRLF or CR. */
const char *csv_line_end(const char *cursor, const char *end);

/* By the first line that is not blank. */
unsigned char csv_delimiter(const char *start, const char *end);

/* No name starts like a number. */
static inline bool starts_number(char initial)
{
    return isdigit((unsigned char)initial) || initial == '-' || initial == '+';
}

/* For a file whose columns are not known: counts them, keeps its header, and moves `values` to the
 * first row of values. `skipped` is 1 if a column of row numbers comes first. */
weft_status csv_survey(trace_file *read, csv_pass *values, size_t *skipped);

#endif
