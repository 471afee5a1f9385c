/* What every command is given, and how it answers. */
#ifndef WEFT_CLI_COMMAND_H
#define WEFT_CLI_COMMAND_H

#include <jansson.h>

#include "cli/options.h"

typedef struct invocation {
    command_line line;
    json_t *answer; /* printed under --json, also after a failure */
    weft_error *error;
} invocation;

weft_status run_example(invocation *call);
weft_status run_check(invocation *call);
weft_status run_prove(invocation *call);
weft_status run_verify(invocation *call);
weft_status run_lookup_commit(invocation *call);
weft_status run_lookup_prove(invocation *call);
weft_status run_lookup_verify(invocation *call);
weft_status run_example_votes(invocation *call);
weft_status run_votes_tally(invocation *call);
weft_status run_votes_check(invocation *call);
weft_status run_votes_commit(invocation *call);
weft_status run_doctor(invocation *call);
weft_status run_bench(invocation *call);

/* Prints for people, unless --json is given. */
void say(const invocation *call, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds to the answer the members of an object that json_pack makes. */
void answer(invocation *call, const char *format, ...);

/* A JSON string of any bytes. If they are not UTF-8, those outside ASCII become '?'. */
json_t *text_to_json(const char *text);

#endif
