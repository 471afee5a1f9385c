/* weft lookup commit, prove and verify. */
#include "weft/lookup.h"

#include <openssl/crypto.h>
#include <string.h>
#include <strings.h>

#include "cli/input/trace.h"
#include "cli/monitor.h"
#include "cli/output.h"
#include "cli/report.h"

_Static_assert(MAX_FREE_COLUMNS == WEFT_LOOKUP_MAX_COLUMNS, "the readers take every table");

typedef struct lookup_job {
    weft_lookup_parameters parameters;
    trace_file table_file, values;
    weft_lookup_table *table;
    weft_runtime *runtime;
    weft_lookup_prover *prover;
    weft_proof proof;
} lookup_job;

static lookup_job job_for(const command_line *line)
{
    return (lookup_job){
        .parameters = {line->field, line->parameters.hash, line->parameters.security}};
}

static weft_status end_job(lookup_job *job, weft_status status)
{
    weft_proof_free(&job->proof);
    weft_lookup_prover_destroy(job->prover);
    weft_runtime_destroy(job->runtime);
    weft_lookup_table_destroy(job->table);
    trace_free(&job->table_file);
    trace_free(&job->values);
    return status;
}

static weft_status blame(invocation *call, const char *path, weft_status status)
{
    return status == WEFT_INVALID || status == WEFT_REJECTED
               ? weft_fail(call->error, status, "%s: %s", path, call->error->message)
               : status;
}

/* The header is shown, since a first row that is not numbers is taken for one. */
static weft_status read_rows(trace_file *read, invocation *call, const char *path, const char *role)
{
    weft_status status =
        matrix_read(read, path, (column_set){.field = call->line.field}, call->error);
    if (status != WEFT_OK) {
        return status;
    }
    const size_t most_names = 8;
    size_t rows = read->trace.rows;
    size_t columns = read->trace.columns;
    const char *field = weft_field_describe(call->line.field)->name;
    say(call, "%-9s %zu row%s x %zu column%s over %s", role, rows, rows == 1 ? "" : "s", columns,
        columns == 1 ? "" : "s", field);
    for (size_t c = 0; read->header && c < columns && c <= most_names; c++) {
        say(call, "%s%s", c ? ", " : ", under the header ",
            c < most_names ? read->header[c].text : "...");
    }
    say(call, "\n");
    json_t *names = read->header ? json_array() : json_null();
    for (size_t c = 0; read->header && c < columns; c++) {
        json_array_append_new(names, json_string(read->header[c].text));
    }
    bool table = strcmp(role, "table") == 0;
    answer(call, "{s:s, s:I, s:I, s:o}", "field", field, table ? "table_rows" : "rows",
           (json_int_t)rows, "columns", (json_int_t)columns, table ? "table_header" : "header",
           names);
    return WEFT_OK;
}

static weft_status read_table(lookup_job *job, invocation *call)
{
    const char *path = call->line.operands[0];
    weft_status status = read_rows(&job->table_file, call, path, "table");
    return status ? status
                  : blame(call, path,
                          weft_lookup_table_create(&job->table, call->line.field,
                                                   &job->table_file.trace, call->error));
}

/* Columns go by their place, because the commitment is made without the table. */
static weft_status match_columns(const lookup_job *job, invocation *call)
{
    const char *table = call->line.operands[0];
    const char *values = call->line.operands[1];
    size_t columns = job->values.trace.columns;
    if (columns != job->table_file.trace.columns) {
        return weft_fail(call->error, WEFT_INVALID, "%s has %zu column%s, but %s has %zu", values,
                         columns, columns == 1 ? "" : "s", table, job->table_file.trace.columns);
    }
    const quotation *named = job->values.header;
    const quotation *listed = job->table_file.header;
    for (size_t c = 0; named && listed && c < columns; c++) {
        for (size_t other = 0; other < columns; other++) {
            if (strcasecmp(named[c].text, listed[other].text) == 0 &&
                strcasecmp(named[c].text, listed[c].text) != 0) {
                return weft_fail(call->error, WEFT_INVALID,
                                 "`%s` is column %zu of %s, but column %zu of %s; put the columns "
                                 "of both in the same order",
                                 named[c].text, c + 1, values, other + 1, table);
            }
        }
    }
    return WEFT_OK;
}

static weft_status start_machine(lookup_job *job, invocation *call)
{
    weft_status status = output_check_paths(&call->line, call->error);
    status = status ? status : weft_runtime_create(&job->runtime, &call->line.runtime, call->error);
    if (status == WEFT_OK) {
        output_guard_gpus(job->runtime);
    }
    return status;
}

static weft_status plan(lookup_job *job, invocation *call)
{
    weft_status status = weft_lookup_prover_create(
        &job->prover, job->runtime, job->table, &job->values.trace, &job->parameters, call->error);
    return status ? status
                  : report_plan(call, weft_lookup_prover_plan(job->prover),
                                weft_runtime_machine(job->runtime));
}

static void report_commitment(invocation *call, const uint8_t *commitment, weft_hash hash)
{
    char hex[2 * WEFT_COMMITMENT_SIZE + 1];
    for (size_t i = 0; i < WEFT_COMMITMENT_SIZE; i++) {
        (void)snprintf(hex + 2 * i, 3, "%02x", commitment[i]);
    }
    say(call, "commitment %s\n", hex);
    answer(call, "{s:s, s:s}", "commitment", hex, "hash", weft_hash_name(hash));
}

/* Returns the seconds that it took, in `seconds`. */
static weft_status verify(double *seconds, weft_lookup_info *info, invocation *call,
                          const lookup_job *job, const uint8_t *commitment, const void *bytes,
                          size_t size)
{
    double start = seconds_now();
    weft_status status = weft_lookup_verify(info, job->table, commitment, bytes, size,
                                            job->parameters.security, call->error);
    *seconds = seconds_now() - start;
    if (status == WEFT_OK) {
        say(call, "security  %u bits, with %s trees; the proof does not hide the values\n",
            (unsigned)info->security, weft_hash_name(info->hash));
        answer(call, "{s:i, s:I, s:f}", "security", (int)info->security, "proof_bytes",
               (json_int_t)size, "verify_seconds", *seconds);
    }
    return status;
}

weft_status run_lookup_commit(invocation *call)
{
    const char *path = call->line.operands[0];
    lookup_job job = job_for(&call->line);
    weft_status status = start_machine(&job, call);
    status = status ? status : read_rows(&job.values, call, path, "values");
    status = status ? status : plan(&job, call);
    if (status != WEFT_OK || call->line.dry_run) {
        return end_job(&job, status);
    }
    uint8_t commitment[WEFT_COMMITMENT_SIZE];
    run_monitor monitor;
    monitor_start(&monitor, call);
    status = weft_lookup_commit(commitment, job.prover, &job.values.trace, &monitor.observer,
                                call->error);
    status = monitor_finish(&monitor, blame(call, path, status));
    if (status == WEFT_OK) {
        report_commitment(call, commitment, job.parameters.hash);
    }
    return end_job(&job, status);
}

static weft_status verify_and_write(invocation *call, const lookup_job *job,
                                    const uint8_t *commitment, double proving_seconds)
{
    const weft_proof *proof = &job->proof;
    weft_lookup_info info;
    double seconds;
    weft_status status = verify(&seconds, &info, call, job, commitment, proof->bytes, proof->size);
    if (status != WEFT_OK) {
        return weft_fail(call->error, status,
                         "the new proof does not verify, and is not written: %s",
                         call->error->message);
    }
    status = output_write(call->line.output, proof->bytes, proof->size, call->error);
    if (status == WEFT_OK) {
        monitor_print_phases(call);
        say(call, "proved in %.3f s and verified in %.3f s; wrote %s (%s)\n", proving_seconds,
            seconds, call->line.output, format_size(proof->size).text);
        answer(call, "{s:o, s:f}", "proof", text_to_json(call->line.output), "prove_seconds",
               proving_seconds);
        report_commitment(call, commitment, info.hash);
    }
    return status;
}

weft_status run_lookup_prove(invocation *call)
{
    const char *path = call->line.operands[1];
    lookup_job job = job_for(&call->line);
    weft_status status = start_machine(&job, call);
    status = status ? status : read_table(&job, call);
    status = status ? status : read_rows(&job.values, call, path, "values");
    status = status ? status : match_columns(&job, call);
    double start = seconds_now();
    status = status ? status : plan(&job, call);
    if (status != WEFT_OK || call->line.dry_run) {
        return end_job(&job, status);
    }
    weft_lookup_outcome outcome;
    run_monitor monitor;
    monitor_start(&monitor, call);
    status = weft_lookup_prove(&job.proof, &outcome, job.prover, &job.values.trace,
                               &monitor.observer, call->error);
    if (status == WEFT_REJECTED) {
        answer(call, "{s:I}", "missing_row", (json_int_t)outcome.missing_row);
    }
    status = monitor_finish(&monitor, blame(call, path, status));
    status =
        status ? status : verify_and_write(call, &job, outcome.commitment, seconds_now() - start);
    return end_job(&job, status);
}

static weft_status read_commitment(uint8_t *commitment, const char *text, weft_error *error)
{
    if (!text) {
        return weft_fail(error, WEFT_INVALID,
                         "--commitment is missing: it says which values the proof must be about");
    }
    const char *digits = text + (strncasecmp(text, "0x", 2) == 0 ? 2 : 0);
    size_t size = 0;
    if (!OPENSSL_hexstr2buf_ex(commitment, WEFT_COMMITMENT_SIZE, &size, digits, '\0') ||
        size != WEFT_COMMITMENT_SIZE) {
        return weft_fail(error, WEFT_INVALID,
                         "--commitment takes the %d hexadecimal digits that `weft lookup commit` "
                         "prints, not `%s`",
                         2 * WEFT_COMMITMENT_SIZE, quote(text, strlen(text)).text);
    }
    return WEFT_OK;
}

static weft_status judge(invocation *call, const lookup_job *job, const uint8_t *commitment,
                         const input_file *proof)
{
    weft_lookup_info info;
    double seconds;
    weft_status status = verify(&seconds, &info, call, job, commitment, proof->bytes, proof->size);
    if (status != WEFT_OK) {
        return weft_fail(call->error, status, "%s%s: %s", proof->path,
                         status == WEFT_REJECTED ? " is rejected" : "", call->error->message);
    }
    say(call, "accepted: the table has every one of the committed rows (%zu); verified in %.3f s\n",
        info.rows, seconds);
    answer(call, "{s:I, s:s}", "rows", (json_int_t)info.rows, "hash", weft_hash_name(info.hash));
    return WEFT_OK;
}

weft_status run_lookup_verify(invocation *call)
{
    lookup_job job = job_for(&call->line);
    uint8_t commitment[WEFT_COMMITMENT_SIZE];
    input_file proof = {0};
    weft_status status = read_commitment(commitment, call->line.commitment, call->error);
    status = status ? status : read_table(&job, call);
    status = status ? status : file_open(&proof, call->line.operands[1], call->error);
    status = status ? status : judge(call, &job, commitment, &proof);
    answer(call, "{s:b}", "accepted", status == WEFT_OK);
    file_close(&proof);
    return end_job(&job, status);
}
