#include "cli/job.h"

#include "cli/output.h"
#include "cli/report.h"

weft_status job_run(invocation *call, weft_status (*work)(invocation *call, const trace_job *job))
{
    const command_line *line = &call->line;
    trace_file file = {0};
    trace_job job = {.trace = &file.trace};
    weft_status status = output_check_paths(line, call->error);
    if (status == WEFT_OK) {
        status = weft_runtime_create(&job.runtime, &line->runtime, call->error);
    }
    if (status == WEFT_OK) {
        output_guard_gpus(job.runtime);
        status = statement_read(&job.claimed, line, call->error);
    }
    if (status == WEFT_OK) {
        status = trace_read(&file, line->operands[1], job.claimed.air, call->error);
    }
    if (status == WEFT_OK) {
        report_shape(call, job.claimed.air, file.trace.rows);
        status = work(call, &job);
    }
    weft_runtime_destroy(job.runtime);
    trace_free(&file);
    statement_free(&job.claimed);
    return status;
}

weft_status job_blame_trace(invocation *call, weft_status status)
{
    if (status == WEFT_INVALID) {
        weft_fail(call->error, status, "%s: %s", call->line.operands[1], call->error->message);
    }
    return status;
}
