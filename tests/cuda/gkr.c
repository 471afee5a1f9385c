/* GKR on GPUs gives the CPU's proofs, stays on them, replays its layers and shards large ones. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/cuda/devices.h"
#include "tests/cuda/kernels_in_step.h"
#include "tests/support/gkr_case.h"

#define MOST_DEVICES 9

/* Hiding idle devices' memory would take most of the time of these many launches. */
static void spare_isolation(void)
{
    setenv("WEFT_EMULATED_ISOLATION", "0", 0);
}

static void note_uses(void *context, const weft_report *report)
{
    weft_device_use *uses = context;
    for (size_t d = 0; d < report->device_count; d++) {
        uses[d] = report->devices[d];
    }
}

/* The uses are those of the last proof. */
static void compare_with_cpu(weft_device_use *uses, weft_runtime *runtime, const gkr_case *self,
                             int times)
{
    weft_runtime *one = runtime_with((weft_runtime_options){.cpus = 1});
    gkr_outcome expected = gkr_prove_on(one, self);
    weft_runtime_destroy(one);
    weft_gkr_prover *prover = gkr_prover_of(runtime, self);
    while (times--) {
        weft_observer observer = {.finished = note_uses, .context = uses};
        gkr_outcome found;
        weft_error error;
        require_success(gkr_attempt(&found, prover, self, &observer, &error), &error);
        require_same_outcome(&found, &expected);
    }
    weft_gkr_prover_destroy(prover);
    cr_assert_eq(uses[0].tasks, 0);
}

static double input_bytes(const gkr_case *self)
{
    size_t words = 0;
    for (size_t i = 0; i < self->batch.count; i++) {
        circuit_layer own = self->layers[i];
        words += own.values.rows * (own.values.columns + own.numerators.columns);
    }
    return (double)(words * sizeof(uint32_t));
}

Test(cuda_gkr, one_gpu_keeps_everything_and_replays_each_layer)
{
    static const weft_gkr_instance instances[] = {
        {WEFT_LOGUP_MULTIPLICITIES, 13}, {WEFT_GRAND_PRODUCT, 9}, {WEFT_LOGUP_SINGLES, 2}};
    spare_isolation();
    need_gpus(1);
    /* At this grain, only the rounds that the prover marks are rounds. */
    weft_runtime *runtime = runtime_with((weft_runtime_options){.gpus = 1, .grain = 3e-6});
    for (unsigned seed = 4; seed < 6; seed++) {
        gkr_case self = gkr_case_of(seed, instances, COUNT(instances));
        weft_device_use uses[MOST_DEVICES];
        compare_with_cpu(uses, runtime, &self, 2);
        cr_assert_geq(uses[1].replays + uses[1].updates, instances->variables);
        cr_assert_geq(uses[1].replays, instances->variables);
        cr_assert_eq(uses[1].instantiations, 0);
        cr_assert_leq((double)uses[1].bytes_from_host, input_bytes(&self) + 4096);
    }
    weft_runtime_destroy(runtime);
}

/* Returns how much the GPUs exchange, in sizes of the input. */
static double try_shards(unsigned gpus, unsigned seed, unsigned variables, double grain)
{
    const weft_gkr_instance instances[] = {{(seed + 1) % WEFT_LAYER_KIND_COUNT, 7},
                                           {seed % WEFT_LAYER_KIND_COUNT, variables}};
    if (variables > 14) {
        spare_isolation();
    }
    need_gpus(gpus);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.gpus = (int)gpus, .grain = grain});
    gkr_case self = gkr_case_of(seed, instances, COUNT(instances));
    weft_device_use uses[MOST_DEVICES];
    compare_with_cpu(uses, runtime, &self, 1);
    double operations = 0, uploaded = 0, exchanged = 0;
    for (unsigned d = 1; d <= gpus; d++) {
        operations += uses[d].operations;
        uploaded += (double)uses[d].bytes_from_host;
        exchanged += (double)uses[d].bytes_from_gpus;
    }
    for (unsigned d = 1; d <= gpus; d++) {
        cr_assert_geq(uses[d].operations, 0.15 * operations / gpus, "GPU %u", d - 1);
    }
    cr_assert_leq(uploaded, 1.05 * input_bytes(&self));
    weft_runtime_destroy(runtime);
    return exchanged / input_bytes(&self);
}

/* The emulated GPUs are taken for H100s, on which a launch alone takes 4 microseconds. */
Test(cuda_gkr, shards_on_2)
{
    /* Half the input changes hands, and then half of what four rounds or two layers leave. */
    cr_assert_leq(try_shards(2, 5, 17, 6e-6), 0.75);
}

Test(cuda_gkr, smallest_shards)
{
    cr_assert_leq(try_shards(2, 4, 14, 1e-6), 2.5);
}

Test(cuda_gkr, shards_on_3)
{
    cr_assert_leq(try_shards(3, 3, 17, 1e-6), 2.5);
}

Test(cuda_gkr, shards_on_4)
{
    cr_assert_leq(try_shards(4, 2, 16, 1e-6), 2.5);
}

Test(cuda_gkr, shards_on_8)
{
    cr_assert_leq(try_shards(8, 0, 17, 1e-6), 2.5);
}

/* At these sizes a thread takes several rows, or several chunks. */
Test(cuda_gkr, long_loops)
{
    need_gpus(1);
    begin_case();
    weft_machine machine = {.cpus = 1, .gpus = 1, .numa_nodes = 1, .grain = 1};
    trial self = {.in = ring_of(WEFT_M31, 4), .graph = weft_graph_create(&machine)};
    weft_view point = trial_elements(&self, matrix_uniform(&self.in, 21, 4));
    weft_layer layer = {.values = weft_eq(self.graph, WEFT_M31, point, weft_rows(point, 0, 1))};
    weft_sum sum = {WEFT_M31, 4, 1, 1, {layer.values}, .products = {{2, {0}}}};
    weft_round_sums(self.graph, &sum, (weft_view){0});
    weft_fix_variables(self.graph, WEFT_M31, layer.values, weft_rows(point, 3, 2));
    weft_gkr(self.graph, WEFT_M31, &layer, 1,
             (weft_challenger){.blake2s = weft_blake2s_open(self.graph, (weft_view){0})});
    weft_error error;
    require_success(weft_graph_status(self.graph, &error), &error);
    execute_in_step(&self, NULL);
}
