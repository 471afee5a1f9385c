/* What `check` and `prove` both start from: a statement, a witness and a runtime. */
#ifndef WEFT_CLI_JOB_H
#define WEFT_CLI_JOB_H

#include "cli/command.h"
#include "cli/input/statement.h"
#include "cli/input/trace.h"

typedef struct trace_job {
    statement claimed;
    weft_witness witness;
    size_t rows[WEFT_AIR_MAX_TABLES];
    weft_runtime *runtime;
} trace_job;

/* Checks the output paths, reads the inputs, reports their shape, calls `work` and cleans up. */
weft_status job_run(invocation *call, weft_status (*work)(invocation *call, const trace_job *job));

/* Names a single trace's file in a message that a run gave about its values. Returns `status`. */
weft_status job_blame_trace(invocation *call, weft_status status);

#endif
