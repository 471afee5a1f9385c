/* The command line, read into one structure. */
#ifndef WEFT_CLI_OPTIONS_H
#define WEFT_CLI_OPTIONS_H

#include "weft/stark.h"

/* A command takes some of these sets of options. */
enum {
    OPTIONS_COMMON = 1 << 0,
    OPTIONS_OUTPUT = 1 << 1,
    OPTIONS_EXAMPLE = 1 << 2,
    OPTIONS_PUBLIC = 1 << 3,
    OPTIONS_HASH = 1 << 4,
    OPTIONS_PARAMETERS = 1 << 5,
    OPTIONS_ROWS = 1 << 6,
    OPTIONS_MACHINE = 1 << 7,
    OPTIONS_PLAN = 1 << 8,
    OPTIONS_BENCH = 1 << 9,
    OPTIONS_MORE_OPERANDS = 1 << 10,
    OPTIONS_FIELD = 1 << 11,
    OPTIONS_SECURITY = 1 << 12,
    OPTIONS_COMMITMENT = 1 << 13,
    OPTIONS_VALIDATORS = 1 << 14,
    OPTIONS_THRESHOLD = 1 << 15,
    OPTIONS_CONTEXT = 1 << 16,
    OPTIONS_CERTIFICATE = 1 << 17,
    OPTIONS_ANCHOR = 1 << 18,
    OPTIONS_VOTE_COUNT = 1 << 19,
};

/* As typed, or NULL. */
typedef struct vote_options {
    const char **validators;
    size_t validator_count;
    const char *more_than, *at_least, *context, *count;
    const char *chain_id, *validators_hash, *trusted, *trusting_period, *trust_level, *now;
} vote_options;

typedef struct height_list {
    size_t rows[WEFT_AIR_MAX_TABLES];
    size_t count;
} height_list;

typedef struct command_line {
    char **operands;
    size_t operand_count;
    bool help, json, dry_run;
    const char *output, *dot, *timeline;
    const char *public_values;
    const char *commitment;
    weft_field field;
    int log_rows; /* or WEFT_AUTO */
    int shrink;   /* or WEFT_AUTO */
    vote_options votes;
    height_list heights;
    weft_runtime_options runtime;
    weft_stark_parameters parameters;
} command_line;

/* `arguments` starts with the command's name, and is reordered. `json` and `help` are set even when
 * another option is bad. The caller frees the list of validators. */
weft_status options_read(command_line *line, int count, char **arguments, unsigned sets,
                         weft_error *error);

void options_print_help(unsigned sets);

#endif
