/* One proof, from its witness to its bytes. */
#include <stdlib.h>

#include "pipelines/stark/prover.h"
#include "pipelines/stark/verifier/verifier.h"

static element read_challenge(const weft_run *run, weft_view view)
{
    return element_at(weft_run_read(run, view), 0);
}

/* Every committed polynomial has a low degree by construction, so a witness that breaks the AIR
 * shows in the verifier's check at zeta alone. */
static weft_status run_proof(stark_proof *proof, const stark_plan *plan,
                             const weft_witness *witness, const weft_observer *observer,
                             weft_error *error)
{
    const stark_shape *shape = &plan->shape;
    const stark_views *views = &plan->views;
    prepared_witness prepared = {0};
    weft_run *run = NULL;
    weft_status status = weft_run_open(&run, plan->plan, error);
    status = status ? status
                    : weft_witness_prepare(&prepared, shape->air, witness, shape->hiding, error);
    status = status ? status : weft_witness_run(run, &prepared, &views->inputs, observer, error);
    weft_witness_release(&prepared);
    status = status ? status : weft_stark_collect(proof, run, views, shape, error);
    if (!status) {
        stark_challenges drawn = {
            read_challenge(run, views->lookup_alpha), read_challenge(run, views->lookup_beta),
            read_challenge(run, views->alpha), read_challenge(run, views->zeta)};
        status = weft_check_constraints(shape, proof, witness->public_values, &drawn, error);
    }
    weft_run_close(run);
    return status;
}

weft_status weft_stark_prove(weft_proof *proof, weft_stark_prover *prover,
                             const weft_witness *witness, const weft_observer *observer,
                             weft_error *error)
{
    *proof = (weft_proof){0};
    stark_proof parts = {0};
    stark_plan *plan = NULL;
    weft_status status = weft_air_accept_witness(prover->air, witness, error);
    status = status ? status : weft_prover_take_plan(&plan, prover, witness->traces, error);
    status = status ? status : run_proof(&parts, plan, witness, observer, error);
    status = status ? status : weft_proof_encode(proof, &plan->shape, &parts, error);
    weft_prover_return_plan(prover, plan);
    free(parts.storage);
    if (status != WEFT_REJECTED) {
        return status;
    }
    status = weft_air_check(prover->runtime, prover->air, witness, NULL, error);
    return status ? status
                  : weft_fail(error, WEFT_REJECTED,
                              "every row keeps the constraints, but their quotient has a higher "
                              "degree than the AIR allows; declare a larger 'degree'");
}
