/* A prover's lifetime, and one proof from its trace to its bytes. */
#include <stdlib.h>

#include "pipelines/stark/inputs.h"
#include "pipelines/stark/record.h"
#include "pipelines/stark/verifier/verifier.h"

struct weft_stark_prover {
    weft_runtime *runtime;
    stark_shape shape; /* what its parameters point to is in the graph, and is not read again */
    stark_views views;
    weft_plan *plan;
};

static void record(weft_graph *graph, void *context)
{
    weft_stark_prover *prover = context;
    weft_stark_record(&prover->views, graph, &prover->shape, prover->views.trace.layout);
}

weft_status weft_stark_prover_create(weft_stark_prover **prover, weft_runtime *runtime,
                                     const weft_air *air, size_t rows, weft_layout layout,
                                     const weft_stark_parameters *parameters, weft_error *error)
{
    *prover = NULL;
    if (!weft_air_describe(air)->witness_public) {
        return weft_fail(
            error, WEFT_INVALID,
            "the witness is secret, and Weft makes no hiding proofs; if nothing in the "
            "trace is secret, add the line 'witness public' to the AIR");
    }
    weft_stark_prover *made = calloc(1, sizeof *made);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a prover");
    }
    made->runtime = runtime;
    weft_stark_parameters defaults = weft_stark_defaults();
    weft_status status =
        weft_shape_create(&made->shape, air, rows, parameters ? parameters : &defaults, error);
    made->views.trace.layout = layout;
    status = status ? status : weft_plan_record(&made->plan, runtime, record, made, error);
    if (status) {
        free(made);
        return status;
    }
    *prover = made;
    return WEFT_OK;
}

void weft_stark_prover_destroy(weft_stark_prover *prover)
{
    if (prover) {
        weft_plan_destroy(prover->plan);
        free(prover);
    }
}

const weft_plan *weft_stark_prover_plan(const weft_stark_prover *prover)
{
    return prover->plan;
}

static element read_challenge(const weft_run *run, weft_view view)
{
    return element_at(weft_run_read(run, view), 0);
}

/* Every committed polynomial has a low degree by construction, so a trace that breaks the AIR shows
 * in the verifier's check at zeta alone. */
static weft_status run_proof(stark_proof *proof, const weft_stark_prover *prover, air_inputs inputs,
                             const weft_observer *observer, weft_error *error)
{
    const stark_views *views = &prover->views;
    weft_run *run = NULL;
    weft_status status = weft_run_open(&run, prover->plan, error);
    if (!status) {
        status = weft_inputs_run(run, inputs, views->trace.input, views->public_values,
                                 views->largest, observer, error);
    }
    status = status ? status : weft_stark_collect(proof, run, views, &prover->shape, error);
    if (!status) {
        status = weft_check_constraints(&prover->shape, proof->claims, inputs.public_values,
                                        read_challenge(run, views->alpha),
                                        read_challenge(run, views->zeta), error);
    }
    weft_run_close(run);
    return status;
}

static weft_status accept_shape(const weft_stark_prover *prover, const weft_trace *trace,
                                weft_error *error)
{
    weft_source planned = prover->views.trace;
    if (trace->rows != planned.rows) {
        return weft_fail(error, WEFT_INVALID, "the trace has %zu rows, and the prover is for %zu",
                         trace->rows, planned.rows);
    }
    if (trace->layout.column_major != planned.layout.column_major ||
        trace->layout.montgomery != planned.layout.montgomery) {
        return weft_fail(error, WEFT_INVALID, "the prover is for another layout than the trace's");
    }
    return WEFT_OK;
}

weft_status weft_stark_prove(weft_proof *proof, weft_stark_prover *prover, const weft_trace *trace,
                             const uint32_t *public_values, size_t public_count,
                             const weft_observer *observer, weft_error *error)
{
    *proof = (weft_proof){0};
    air_inputs inputs = {prover->shape.air, trace, public_values, public_count};
    stark_proof parts = {0};
    weft_status status = weft_inputs_accept(inputs, error);
    status = status ? status : accept_shape(prover, trace, error);
    status = status ? status : run_proof(&parts, prover, inputs, observer, error);
    status = status ? status : weft_proof_encode(proof, &prover->shape, &parts, error);
    free(parts.storage);
    if (status != WEFT_REJECTED) {
        return status;
    }
    status = weft_air_check(prover->runtime, inputs.air, trace, public_values, public_count, NULL,
                            error);
    return status ? status
                  : weft_fail(error, WEFT_REJECTED,
                              "every row keeps the constraints, but their quotient has a higher "
                              "degree than the AIR allows; declare a larger 'degree'");
}
