/* What is being proved: an AIR and its public values. */
#ifndef WEFT_CLI_INPUT_STATEMENT_H
#define WEFT_CLI_INPUT_STATEMENT_H

#include "cli/options.h"

typedef struct statement {
    weft_air *air;
    uint32_t *public_values;
    size_t public_count;
} statement;

/* Reads the first operand and --public, which a dry run may leave out. */
weft_status statement_read(statement *read, const command_line *line, weft_error *error);

/* The same from an AIR's text, and values as --public takes them. */
weft_status statement_parse(statement *read, const char *text, const char *name,
                            const char *public_values, weft_error *error);

/* Also after a failure to read. */
void statement_free(statement *read);

#endif
