/* weft prove: plans, proves, verifies, and only then writes. */
#include "cli/job.h"
#include "cli/monitor.h"
#include "cli/output.h"
#include "cli/report.h"

static weft_status make_proof(weft_proof *proof, invocation *call, const trace_job *job,
                              weft_stark_prover *prover)
{
    const weft_plan *plan = NULL;
    weft_status status = weft_stark_prover_plan(&plan, prover, job->witness.traces, call->error);
    if (status == WEFT_OK) {
        status = report_plan(call, plan, weft_runtime_machine(job->runtime));
    }
    if (status == WEFT_OK && !call->line.dry_run) {
        run_monitor monitor;
        monitor_start(&monitor, call);
        status = weft_stark_prove(proof, prover, &job->witness, &monitor.observer, call->error);
        status = monitor_finish(&monitor, job_blame_trace(call, status));
    }
    return status;
}

static weft_status verify_and_write(invocation *call, const trace_job *job, const weft_proof *proof,
                                    const weft_stark_parameters *parameters,
                                    const weft_stark_key *key, double proving_seconds)
{
    const statement *claimed = &job->claimed;
    const weft_stark_claim claim = {claimed->public_values, claimed->public_count, job->rows, key};
    double start = seconds_now();
    weft_status status = weft_stark_verify(NULL, claimed->air, proof->bytes, proof->size, &claim,
                                           parameters, call->error);
    if (status != WEFT_OK) {
        return weft_fail(call->error, status,
                         "the new proof does not verify, and is not written: %s",
                         call->error->message);
    }
    double verifying_seconds = seconds_now() - start;

    status = output_write(call->line.output, proof->bytes, proof->size, call->error);
    if (status == WEFT_OK) {
        monitor_print_phases(call);
        say(call, "proved in %.3f s and verified in %.3f s; wrote %s (%s)\n", proving_seconds,
            verifying_seconds, call->line.output, format_size(proof->size).text);
        answer(call, "{s:o, s:I, s:f, s:f}", "proof", text_to_json(call->line.output),
               "proof_bytes", (json_int_t)proof->size, "prove_seconds", proving_seconds,
               "verify_seconds", verifying_seconds);
    }
    return status;
}

static weft_status prove(invocation *call, const trace_job *job)
{
    weft_stark_parameters parameters = call->line.parameters;
    weft_status status = report_parameters(call, &parameters, job->claimed.air, job->rows);
    weft_stark_prover *prover = NULL;
    weft_proof proof = {0};
    weft_stark_key key;
    double start = seconds_now();
    if (status == WEFT_OK) {
        status = weft_stark_prover_create(&prover, job->runtime, job->claimed.air, &parameters,
                                          call->error);
    }
    if (status == WEFT_OK) {
        status = make_proof(&proof, call, job, prover);
    }
    if (status == WEFT_OK) {
        status = weft_stark_prover_key(&key, prover, job->rows, call->error);
    }
    if (status == WEFT_OK && !call->line.dry_run) {
        status = verify_and_write(call, job, &proof, &parameters, &key, seconds_now() - start);
    }
    weft_stark_prover_destroy(prover);
    weft_proof_free(&proof);
    return status;
}

weft_status run_prove(invocation *call)
{
    return job_run(call, prove);
}
