/* Several tables, lookups and hiding through StarPU's CUDA driver. */
#include <criterion/criterion.h>

#include "tests/cuda/devices.h"
#include "tests/support/batch.h"
#include "tests/support/runtime.h"

static const weft_layout plain_layout;
static weft_error error;

static statement draw_batch(weft_stark_parameters *parameters, unsigned seed, bool secret)
{
    begin_case();
    random_seed(seed);
    note("seed %u", seed);
    statement made = batch_statement(
        (batch_shape){seed % WEFT_FIELD_COUNT, {6, 5, 8, 7}, secret, seed % 3 ? "degree 4" : NULL});
    *parameters = random_parameters(&made, seed % WEFT_HASH_COUNT);
    parameters->log_final_length = WEFT_AUTO;
    parameters->cap_height = WEFT_AUTO;
    parameters->lookup_grinding = 2;
    parameters->queries = 4;
    parameters->random_codewords = WEFT_AUTO;
    parameters->salts = WEFT_AUTO;
    return made;
}

static weft_runtime *gpus_alone(unsigned count)
{
    need_gpus(count);
    return runtime_with((weft_runtime_options){.gpus = (int)count, .grain = 1e-9});
}

/* For a public witness the second proof replays the first one's graphs, and finds the key already
 * on the GPUs. */
static void prove_twice(weft_proof proofs[2], weft_runtime *runtime, const statement *of,
                        const weft_stark_parameters *parameters)
{
    weft_witness witness = witness_of(of, plain_layout);
    weft_stark_prover *prover = prover_of(runtime, of, parameters, plain_layout);
    const weft_plan *plan;
    require_success(weft_stark_prover_plan(&plan, prover, witness.traces, &error), &error);
    cr_assert_gt(weft_plan_describe(plan)->gpus, 0);
    for (int i = 0; i < 2; i++) {
        require_success(weft_stark_prove(&proofs[i], prover, &witness, NULL, &error), &error);
        proofs[i] = kept_proof(proofs[i]);
        require_success(verify_leniently(of, proofs[i], parameters, &error), &error);
    }
    weft_stark_prover_destroy(prover);
}

static void equal_those_of_the_cpu(unsigned gpus)
{
    for (unsigned seed = 2 * gpus; seed < 2 * gpus + 2; seed++) {
        weft_stark_parameters parameters;
        statement made = draw_batch(&parameters, seed, false);
        weft_proof proofs[2];
        weft_runtime *runtime = gpus_alone(gpus);
        prove_twice(proofs, runtime, &made, &parameters);
        weft_runtime_destroy(runtime);
        runtime = runtime_with((weft_runtime_options){.cpus = 1});
        weft_proof on_cpu = proof_of(runtime, &made, &parameters, plain_layout);
        REQUIRE(same_proof(proofs[0], on_cpu) && same_proof(proofs[1], on_cpu),
                "the proof is not the CPU's");
        weft_runtime_destroy(runtime);
        weft_air_destroy(made.air);
    }
}

Test(cuda_batches, equal_on_1)
{
    equal_those_of_the_cpu(1);
}

Test(cuda_batches, equal_on_3)
{
    equal_those_of_the_cpu(3);
}

Test(cuda_batches, a_replayed_hiding_proof_has_new_masks)
{
    weft_runtime *runtime = gpus_alone(2);
    weft_stark_parameters parameters;
    statement made = draw_batch(&parameters, 4, true);
    weft_proof proofs[2];
    prove_twice(proofs, runtime, &made, &parameters);
    /* The proof starts with the cap of the traces. */
    cr_assert_arr_neq(proofs[0].bare, proofs[1].bare, 32);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

Test(cuda_batches, an_unbalanced_bus_is_named)
{
    weft_runtime *runtime = gpus_alone(2);
    weft_stark_parameters parameters;
    statement made = draw_batch(&parameters, 0, false);
    memcpy(cell(made.others[1], 3, 0), (uint32_t[]){5, 6, 1}, 3 * sizeof(uint32_t));
    weft_witness witness = witness_of(&made, plain_layout);
    weft_stark_prover *prover = prover_of(runtime, &made, &parameters, plain_layout);
    weft_proof proof;
    require_failure(weft_stark_prove(&proof, prover, &witness, NULL, &error), &error, WEFT_REJECTED,
                    "bus pairs is unbalanced");
    weft_stark_prover_destroy(prover);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}
