/* What `check` and `prove` both start from: a statement, a trace and a runtime. */
#ifndef WEFT_CLI_JOB_H
#define WEFT_CLI_JOB_H

#include "cli/command.h"
#include "cli/input/statement.h"
#include "cli/input/trace.h"

typedef struct trace_job {
    statement claimed;
    const weft_trace *trace;
    weft_runtime *runtime;
} trace_job;

/* Checks the output paths, reads the inputs, reports their shape, calls `work` and cleans up. */
weft_status job_run(invocation *call, weft_status (*work)(invocation *call, const trace_job *job));

/* Names the trace's file in a message that a run gave about its values. Returns `status`. */
weft_status job_blame_trace(invocation *call, weft_status status);

#endif
