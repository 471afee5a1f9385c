/* The 64-bit blocks on GPUs, at the sizes that the random cases do not reach. */
#include <criterion/criterion.h>

#include "tests/cuda/devices.h"
#include "tests/cuda/kernels_in_step.h"
#include "tests/support/lattice.h"
#include "tests/support/runtime.h"
#include "weft/goldilocks.h"

#ifdef WEFT_EMULATED
#include "tests/emulator/include/emulator.h"
#endif

static const uint64_t two_primes[] = {LARGEST_PRIME, RINGTAIL_PRIME};

static trial begin(void)
{
    begin_case();
    weft_machine machine = {.cpus = 1, .gpus = 1, .numa_nodes = 1, .grain = 1};
    return (trial){.graph = weft_graph_create(&machine)};
}

static weft_source random_source(trial *self, size_t rows, size_t columns)
{
    weft_source source = weft_goldilocks_source_open(self->graph, "source", rows, columns);
    uint64_t *values = keep(rows * columns, sizeof *values);
    for (size_t i = 0; i < rows * columns; i++) {
        values[i] = random_word() * UINT64_C(0x9e3779b97f4a7c15);
    }
    trial_bind(self, source.input, (uint32_t *)values);
    return source;
}

static void finish(trial *self)
{
    weft_error error;
    require_success(weft_graph_status(self->graph, &error), &error);
    execute_in_step(self, NULL);
}

Test(cuda_wide, two_and_three_passes)
{
    need_gpus(1);
    const unsigned sizes[] = {15, 17, 21};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        trial self = begin();
        note("2^%u rows", sizes[i]);
        weft_extend_source(self.graph, weft_goldilocks_domain_open(self.graph, sizes[i] + 1),
                           random_source(&self, (size_t)1 << sizes[i], 1), sizes[i] < 20, 7);
        finish(&self);
    }
}

/* The cheapest hash serves, since all share this code. */
Test(cuda_wide, more_dropped_leaves_than_the_scratch_holds)
{
    need_gpus(1);
    trial self = begin();
    weft_view tall = random_source(&self, 1 << 18, 1).input;
    const weft_hasher *hasher =
        weft_hasher_open(self.graph, WEFT_BABYBEAR, WEFT_BLAKE3, (weft_round_constants){0});
    const weft_tree *tree =
        weft_commit_dropping(self.graph, hasher, &tall, 1, (weft_tree_shape){0}, 8);
    weft_query(self.graph, tree, weft_rows(tall, 0, 1030), 0);
    finish(&self);
}

Test(cuda_wide, rings_give_the_cpus_bytes)
{
    need_gpus(2);
    weft_runtime *cpu = runtime_with((weft_runtime_options){.cpus = 1});
    weft_runtime *gpus = runtime_with((weft_runtime_options){.gpus = 2, .grain = 1e-9});
    weft_ring *made = ring_with(32, two_primes, 2);
    for (weft_ring_operation operation = 0; operation < WEFT_RING_OPERATION_COUNT; operation++) {
        begin_case();
        note("operation %d", operation);
        ring_call call = random_call(made, sample_batch(operation));
        require_range_checks(&call, gpus);
        wide_matrix expected = results_of(&call, cpu);
        require_same_values(results_of(&call, gpus), expected);
        cr_assert(call.devices[1].tasks && call.devices[2].tasks);
    }
    weft_ring_destroy(made);
    weft_runtime_destroy(gpus);
    weft_runtime_destroy(cpu);
}

Test(cuda_wide, one_ntt_stays_and_a_batch_goes_to_the_gpu)
{
    need_gpus(1);
    weft_runtime *cpu = runtime_with((weft_runtime_options){.cpus = 1});
    weft_runtime *both = runtime_with((weft_runtime_options){.cpus = 1, .gpus = 1});
    weft_ring *made = ring_with(256, two_primes + 1, 1);
    ring_call one = random_call(made, (weft_ring_batch){WEFT_RING_NTT, .count = 1});
    results_of(&one, both);
    cr_assert(one.devices[0].tasks == 1 && !one.devices[1].tasks);

    ring_call batch = random_call(made, (weft_ring_batch){WEFT_RING_NTT, .count = 8192});
    wide_matrix expected = results_of(&batch, cpu);
    batch.results = batch.operands[0];
    require_same_values(results_of(&batch, both), expected);
    cr_assert_gt(batch.devices[1].operations, 10 * batch.devices[0].operations);
    cr_assert_geq(batch.devices[1].bytes_from_host, (size_t)8192 * 256 * 8);
    weft_ring_destroy(made);
    weft_runtime_destroy(both);
    weft_runtime_destroy(cpu);
}

#ifdef WEFT_EMULATED
/* A rank copies its matrix to scratch, and keeps the first row as it is. */
Test(cuda_wide, no_secret_is_left_on_a_device_or_in_pinned_memory)
{
    need_gpus(2);
    const uint64_t secret = UINT64_C(0x15ec12e715ec12e7);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.gpus = 2, .grain = 1e-9});
    weft_ring *made = ring_with(32, two_primes, 1);
    for (int is_public = 0; is_public < 2; is_public++) {
        ring_call call = random_call(made, sample_batch(WEFT_RING_RANK));
        call.batch.is_public = is_public;
        for (size_t i = 0; i < call.counts[0]; i++) {
            call.operands[0][i][3] = secret;
        }
        weft_ring_plan *plan;
        weft_error error;
        require_success(weft_ring_plan_create(&plan, runtime, made, call.batch, &error), &error);
        emulator_watch(secret);
        for (int time = 0; time < 2; time++) {
            require_success(
                weft_ring_execute(plan, call.results, call.operands[0], NULL, NULL, NULL, &error),
                &error);
            cr_assert_eq(emulator_watch(secret) > 0, is_public);
        }
        weft_ring_plan_destroy(plan);
    }
    weft_ring_destroy(made);
    weft_runtime_destroy(runtime);
}
#endif
