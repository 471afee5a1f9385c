/* What the vote commands start from. */
#ifndef WEFT_CLI_VOTES_ROUND_H
#define WEFT_CLI_VOTES_ROUND_H

#include "cli/command.h"
#include "weft/votes.h"

/* --more-than or --at-least, and --context. */
typedef struct given_rules {
    weft_round_rules rules;
    uint8_t context[WEFT_MAX_CONTEXT];
} given_rules;

weft_status rules_read(given_rules *given, const vote_options *options, weft_error *error);

/* Checks the output paths, and creates the runtime. */
weft_status votes_start(weft_runtime **runtime, invocation *call);

/* Fails with "--`option` takes `wanted`" unless the text was read. */
weft_status option_status(bool read, const char *option, const char *text, const char *wanted,
                          weft_error *error);

typedef struct vote_round {
    weft_runtime *runtime;
    weft_validator_set *set;
    given_rules given;
} vote_round;

/* Reads the rules and the validators, reports the set, calls `work` and cleans up. */
weft_status round_run(invocation *call, weft_status (*work)(invocation *call, vote_round *round));

/* For --dry-run and --dot: the plan that so many votes start with. */
weft_status round_report_plan(invocation *call, const vote_round *round, size_t votes);

json_t *block_json(const weft_block_weight *block);

#endif
