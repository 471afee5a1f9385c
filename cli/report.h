/* What commands say of AIRs, parameters, machines and plans, for people and in JSON. */
#ifndef WEFT_CLI_REPORT_H
#define WEFT_CLI_REPORT_H

#include "cli/command.h"

typedef struct size_text {
    char text[24];
} size_text;

/* Such as "1.5 MiB". */
size_text format_size(size_t bytes);

void report_shape(invocation *call, const weft_air *air, const size_t *rows);

/* Resolves the parameters, and reports them with their security levels. */
weft_status report_parameters(invocation *call, weft_stark_parameters *parameters,
                              const weft_air *air, const size_t *rows);

void report_machine(invocation *call, const weft_machine *machine);

/* Also writes --dot. */
weft_status report_plan(invocation *call, const weft_plan *plan, const weft_machine *machine);

#endif
