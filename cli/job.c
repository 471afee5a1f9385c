#include "cli/job.h"

#include "cli/output.h"
#include "cli/report.h"

static weft_status refuse_count(const command_line *line, const weft_air *air, size_t wanted,
                                weft_error *error)
{
    weft_fail(error, WEFT_INVALID, "too %s arguments: %s takes %zu trace%s",
              line->operand_count <= wanted ? "few" : "many", line->operands[0], wanted,
              wanted == 1 ? "" : "s");
    const char *before = ", for ";
    for (size_t t = 0; t < weft_air_describe(air)->tables; t++) {
        const weft_table_info *info = weft_table_describe(weft_air_table(air, t));
        if (info->columns && *info->name) {
            weft_fail(error, WEFT_INVALID, "%s%s%s", error->message, before, info->name);
            before = ", ";
        }
    }
    return WEFT_INVALID;
}

/* A table without columns of its own takes no file. */
static weft_status read_traces(trace_job *job, trace_file *files, weft_trace *traces,
                               const command_line *line, weft_error *error)
{
    const statement *claimed = &job->claimed;
    size_t tables = weft_air_describe(claimed->air)->tables;
    size_t wanted = 0;
    for (size_t t = 0; t < tables; t++) {
        wanted += weft_table_describe(weft_air_table(claimed->air, t))->columns > 0;
    }
    weft_status status = line->operand_count == wanted + 1
                             ? WEFT_OK
                             : refuse_count(line, claimed->air, wanted, error);
    for (size_t t = 0, operand = 1; t < tables && status == WEFT_OK; t++) {
        const weft_table *table = weft_air_table(claimed->air, t);
        traces[t].rows = weft_table_describe(table)->rows;
        if (weft_table_describe(table)->columns) {
            status = trace_read(&files[t], line->operands[operand++], table, error);
            traces[t] = files[t].trace;
        }
        job->rows[t] = traces[t].rows;
    }
    job->witness = (weft_witness){traces, tables, claimed->public_values, claimed->public_count};
    return status;
}

weft_status job_run(invocation *call, weft_status (*work)(invocation *call, const trace_job *job))
{
    const command_line *line = &call->line;
    trace_file files[WEFT_AIR_MAX_TABLES] = {0};
    weft_trace traces[WEFT_AIR_MAX_TABLES] = {0};
    trace_job job = {0};
    weft_status status = output_check_paths(line, call->error);
    if (status == WEFT_OK) {
        status = weft_runtime_create(&job.runtime, &line->runtime, call->error);
    }
    if (status == WEFT_OK) {
        output_guard_gpus(job.runtime);
        status = statement_read(&job.claimed, line, call->error);
    }
    if (status == WEFT_OK) {
        status = read_traces(&job, files, traces, line, call->error);
    }
    if (status == WEFT_OK) {
        report_shape(call, job.claimed.air, job.rows);
        status = work(call, &job);
    }
    weft_runtime_destroy(job.runtime);
    for (size_t t = 0; t < job.witness.trace_count; t++) {
        trace_free(&files[t]);
    }
    statement_free(&job.claimed);
    return status;
}

weft_status job_blame_trace(invocation *call, weft_status status)
{
    if (status == WEFT_INVALID && call->line.operand_count == 2) {
        weft_fail(call->error, status, "%s: %s", call->line.operands[1], call->error->message);
    }
    return status;
}
