/* weft check: do traces satisfy an AIR? */
#include "cli/job.h"
#include "cli/monitor.h"
#include "cli/report.h"

static weft_status describe_plan(invocation *call, const trace_job *job)
{
    weft_plan *plan = NULL;
    weft_status status = weft_air_check_plan(&plan, job->runtime, job->claimed.air,
                                             job->witness.traces, call->error);
    if (status == WEFT_OK) {
        status = report_plan(call, plan, weft_runtime_machine(job->runtime));
    }
    weft_plan_destroy(plan);
    return status;
}

static weft_status check(invocation *call, const trace_job *job)
{
    weft_status status = call->line.dry_run || call->line.dot ? describe_plan(call, job) : WEFT_OK;
    if (status != WEFT_OK || call->line.dry_run) {
        return status;
    }
    run_monitor monitor;
    monitor_start(&monitor, call);
    status = weft_air_check(job->runtime, job->claimed.air, &job->witness, &monitor.observer,
                            call->error);
    status = monitor_finish(&monitor, job_blame_trace(call, status));
    if (status == WEFT_OK) {
        say(call, "ok: every constraint holds on every row%s\n",
            weft_air_describe(job->claimed.air)->batched ? ", and every bus is balanced" : "");
    }
    return status;
}

weft_status run_check(invocation *call)
{
    return job_run(call, check);
}
