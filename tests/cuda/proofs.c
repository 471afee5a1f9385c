/* Whole graphs through StarPU's CUDA driver. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <pthread.h>
#include <stdlib.h>

#include "kernels/bits.h"
#include "pipelines/stark/air/air.h"
#include "tests/cuda/devices.h"
#include "tests/support/runtime.h"
#include "tests/support/statement.h"
#include "tests/support/stir.h"
#include "tests/tasks/properties/properties.h"
#include "weft/fri.h"

#define MOST_DEVICES 9
#define MEBIBYTE ((size_t)1 << 20)

/* Short enough for a small proof to be sharded, and long enough for its tasks to form rounds. */
#define SHARDING_GRAIN 1e-5

typedef struct job {
    statement of;
    weft_stark_parameters parameters;
    weft_trace trace;
    weft_proof on_cpu;
} job;

static job draw_job(unsigned seed, statement_shape shape, weft_hash hash)
{
    begin_case();
    random_seed(seed);
    note("seed %u", seed);
    job drawn = {.of = random_statement(shape)};
    drawn.parameters = random_parameters(&drawn.of, hash);
    drawn.trace = trace_in(&drawn.of, (weft_layout){seed & 1, seed & 2});
    return drawn;
}

static void prove_on_cpu(job *self)
{
    weft_runtime *one = runtime_with((weft_runtime_options){.cpus = 1});
    self->on_cpu = proof_of(one, &self->of, &self->parameters, self->trace.layout);
    weft_runtime_destroy(one);
}

/* A wide trace at blowup 2, where the exchange outweighs all else. */
static job wide_job(unsigned log_rows, size_t columns)
{
    job wide = draw_job(0, (statement_shape){WEFT_BABYBEAR, log_rows, columns, 3}, WEFT_BLAKE3);
    wide.parameters = weft_stark_defaults();
    wide.parameters.security = 0;
    wide.parameters.queries = 8;
    wide.parameters.query_grinding = 4;
    prove_on_cpu(&wide);
    return wide;
}

static void keep_devices(void *uses, const weft_report *report)
{
    for (size_t d = 0; uses && d < report->device_count; d++) {
        ((weft_device_use *)uses)[d] = report->devices[d];
    }
}

static weft_status attempt(const job *self, weft_stark_prover *prover, weft_device_use *uses,
                           weft_error *error)
{
    weft_proof proof;
    weft_observer observer = {.finished = keep_devices, .context = uses};
    weft_status status =
        prove_trace(&proof, prover, &self->trace, self->of.claim, &observer, error);
    REQUIRE(status ? !proof.bytes : same_proof(proof, self->on_cpu), "the proof is not the CPU's");
    weft_proof_free(&proof);
    return status;
}

static void prove(const job *self, weft_stark_prover *prover, weft_device_use *uses)
{
    weft_error error;
    require_success(attempt(self, prover, uses, &error), &error);
}

/* The uses are those of the last of `times` proofs. */
static void prove_with(const job *self, weft_runtime_options options, weft_device_use *uses,
                       int times)
{
    weft_runtime *runtime = runtime_with(options);
    weft_stark_prover *prover =
        prover_of(runtime, &self->of, &self->parameters, self->trace.layout);
    while (times--) {
        prove(self, prover, uses);
    }
    weft_stark_prover_destroy(prover);
    weft_runtime_destroy(runtime);
}

static void prove_random_statements(unsigned gpus)
{
    need_gpus(gpus);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.gpus = (int)gpus, .grain = 1e-9});
    unsigned widest = 0;
    for (unsigned seed = 10 * gpus; seed < 10 * gpus + 6; seed++) {
        statement_shape shape = {seed % WEFT_FIELD_COUNT, seed % 6 * 2, 2 + seed % 7 * 3,
                                 2 + seed % 4};
        job drawn = draw_job(seed, shape, seed % WEFT_HASH_COUNT);
        prove_on_cpu(&drawn);
        weft_stark_prover *prover =
            prover_of(runtime, &drawn.of, &drawn.parameters, drawn.trace.layout);
        unsigned used = prover_plan_of(prover, drawn.trace)->gpus;
        widest = used > widest ? used : widest;
        prove(&drawn, prover, NULL);
        weft_stark_prover_destroy(prover);
        weft_air_destroy(drawn.of.air);
    }
    cr_assert_eq(widest, gpus);
    weft_runtime_destroy(runtime);
}

#define TEST_GPUS(count)                                                                           \
    Test(cuda_proofs, equal_on_##count)                                                            \
    {                                                                                              \
        prove_random_statements(count);                                                            \
    }
TEST_GPUS(1)
TEST_GPUS(2)
TEST_GPUS(3)
TEST_GPUS(4)
TEST_GPUS(8)

Test(cuda_proofs, every_block_on_three)
{
    need_gpus(3);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.gpus = 3, .grain = 1e-9});
    weft_machine machine = *weft_runtime_machine(runtime);
    machine.cpus = 1;
#define TRY_PROPERTY(name, cycles)                                                                 \
    run_trials(try_##name, machine, 0, 6, execute_on_runtime, runtime);
    EACH_PROPERTY(TRY_PROPERTY)
    weft_runtime_destroy(runtime);
}

Test(cuda_proofs, four_share_the_work_and_move_little)
{
    need_gpus(4);
    const size_t columns = 600;
    job wide = wide_job(11, columns);
    weft_device_use uses[MOST_DEVICES];
    prove_with(&wide, (weft_runtime_options){.gpus = 4, .grain = SHARDING_GRAIN}, uses, 1);
    double operations = 0;
    double moved = 0;
    for (int d = 0; d <= 4; d++) {
        operations += uses[d].operations;
        moved += (double)(uses[d].bytes_from_host + uses[d].bytes_from_gpus);
    }
    for (int d = 1; d <= 4; d++) {
        cr_assert_geq(uses[d].operations, 0.15 * operations, "GPU %d", d - 1);
    }
    /* The upload; the three quarters of the extension that change hands; and the columns from the
     * first to the last that is read at the next row. */
    const weft_circuit *circuit = &weft_table_contents(weft_air_table(wide.of.air, 0))->circuit;
    size_t first = columns;
    size_t end = 0;
    for (size_t i = 0; i < circuit->node_count; i++) {
        if (circuit->nodes[i].operation == WEFT_NODE_NEXT) {
            first = size_min(first, circuit->nodes[i].left);
            end = size_max(end, circuit->nodes[i].left + 1);
        }
    }
    double column = (double)(wide.trace.rows * sizeof(uint32_t));
    double needed = column * (2.5 * (double)columns + 2 * (double)(end - size_min(first, end)));
    cr_assert(moved >= needed && moved <= 1.25 * needed, "%g bytes for %g", moved, needed);
    cr_assert_eq(uses[0].tasks, 0);
}

Test(cuda_proofs, a_second_run_replays)
{
    need_gpus(1);
    job wide = wide_job(10, 20);
    weft_device_use uses[MOST_DEVICES];
    prove_with(&wide, (weft_runtime_options){.gpus = 1}, uses, 1);
    size_t graphs = uses[1].instantiations;
    cr_assert(graphs > 0 && uses[1].replays == 0);
    prove_with(&wide, (weft_runtime_options){.gpus = 1}, uses, 2);
    cr_assert_eq(uses[1].instantiations, 0);
    cr_assert(uses[1].replays > 0 && uses[1].replays + uses[1].updates == graphs);
    prove_with(&wide, (weft_runtime_options){.gpus = 1, .launch_singly = true}, uses, 2);
    cr_assert_eq(uses[1].captures + uses[1].replays, 0);
}

Test(cuda_proofs, a_trace_larger_than_the_gpu_proves)
{
    need_gpus(1);
    job wide = wide_job(12, 160);
    size_t trace = wide.trace.rows * wide.trace.columns * sizeof(uint32_t);
    weft_device_use uses[MOST_DEVICES];
    cr_assert_gt(trace, 2 * MEBIBYTE);
    prove_with(&wide, (weft_runtime_options){.gpus = 1, .gpu_memory = 2 * MEBIBYTE}, uses, 3);
    cr_assert_gt(uses[0].bytes_from_gpus, trace, "nothing was evicted");
    cr_assert_gt(uses[1].updates, 0, "no graph followed its data");
    cr_assert_eq(uses[1].instantiations, 0);
}

Test(cuda_proofs, small_work_stays_on_the_cpu_and_large_work_does_not)
{
    need_gpus(1);
    weft_runtime_options both = {.cpus = 1, .gpus = 1};
    weft_device_use uses[MOST_DEVICES];
    job small = wide_job(4, 2);
    prove_with(&small, both, uses, 1);
    cr_assert(uses[0].tasks > 0 && uses[1].tasks == 0);
    job large = wide_job(12, 300);
    prove_with(&large, both, uses, 1);
    cr_assert(uses[0].tasks == 0 && uses[1].tasks > 0);
    cr_assert_gt(uses[0].busy, 0, "the CPU staged no upload");
}

Test(cuda_proofs, a_plan_that_falls_to_the_cpus_is_cut_for_them)
{
    need_gpus(1);
    job tall = draw_job(0, (statement_shape){WEFT_BABYBEAR, 2, 2, 2}, WEFT_BLAKE3);
    size_t tasks[2];
    for (int gpus = 0; gpus < 2; gpus++) {
        weft_runtime *runtime =
            runtime_with((weft_runtime_options){.cpus = 16, .gpus = gpus, .gpu_memory = MEBIBYTE});
        weft_stark_prover *prover = NULL;
        cr_assert_eq(weft_stark_prover_create(&prover, runtime, tall.of.air, NULL, NULL), WEFT_OK);
        tasks[gpus] = prover_plan_of(prover, (weft_trace){.rows = 1 << 18})->tasks;
        weft_stark_prover_destroy(prover);
        weft_runtime_destroy(runtime);
    }
    cr_assert_eq(tasks[0], tasks[1]);
}

/* Inverting an even number of times on the GPUs changes nothing, and the stirring around it has
 * only CPU functions. */
Test(cuda_proofs, cpu_tasks_mix_with_gpu_tasks)
{
    need_gpus(2);
    for (int cpus = 0; cpus <= 2; cpus += 2) {
        begin_case();
        weft_runtime *runtime =
            runtime_with((weft_runtime_options){.cpus = cpus, .gpus = 2, .grain = 1e-9});
        weft_graph *graph = graph_for(runtime);
        const size_t rows = 1 << 14;
        uint32_t *words = keep(4 * rows, sizeof *words);
        for (size_t i = 0; i < 4 * rows; i++) {
            words[i] = random_word() >> 2;
        }
        weft_view given = weft_constant(graph, "given", words, rows, 4);
        weft_view back = given;
        for (int i = 0; i < 10; i++) {
            back = weft_invert(graph, WEFT_BABYBEAR, back);
        }
        weft_view sums = weft_output(graph, weft_buffer(graph, "sums", 2, 1));
        add_stir(graph, &stir_write, given, weft_rows(sums, 0, 1), NULL);
        add_stir(graph, &stir_write, back, weft_rows(sums, 1, 1), NULL);
        weft_plan *plan = plan_of(runtime, graph);
        cr_assert_eq(weft_plan_describe(plan)->gpus, 2);
        weft_run *run = run_of(plan);
        execute(run);
        const uint32_t *found = weft_run_read(run, sums).words;
        cr_assert(found[0] && found[0] == found[1]);
        weft_run_close(run);
        weft_plan_destroy(plan);
        weft_runtime_destroy(runtime);
    }
}

typedef struct proving_thread {
    const job *self;
    weft_stark_prover *prover;
    pthread_barrier_t *start;
    weft_device_use uses[MOST_DEVICES];
} proving_thread;

static void *prove_in_thread(void *argument)
{
    proving_thread *thread = argument;
    pthread_barrier_wait(thread->start);
    prove(thread->self, thread->prover, thread->uses);
    return NULL;
}

Test(cuda_proofs, concurrent_plans_spread_over_the_gpus)
{
    need_gpus(2);
    job wide = wide_job(8, 10);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.gpus = 2});
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, 4);
    proving_thread threads[4];
    pthread_t handles[4];
    for (int i = 0; i < 4; i++) {
        threads[i] = (proving_thread){
            &wide, prover_of(runtime, &wide.of, &wide.parameters, wide.trace.layout),
            .start = &start};
        cr_assert_eq(pthread_create(&handles[i], NULL, prove_in_thread, &threads[i]), 0);
    }
    int on_first = 0;
    for (int i = 0; i < 4; i++) {
        pthread_join(handles[i], NULL);
        on_first += threads[i].uses[1].tasks > 0;
        weft_stark_prover_destroy(threads[i].prover);
    }
    cr_assert_eq(on_first, 2);
    weft_runtime_destroy(runtime);
}

#ifdef WEFT_EMULATED
/* The emulator is thousands of times slower than the formulas suppose. */
Test(cuda_proofs, measurements_overrule_the_formulas)
{
    need_gpus(1);
    job wide = wide_job(12, 300);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1, .gpus = 1});
    for (unsigned expected = 2; expected--;) {
        weft_stark_prover *prover =
            prover_of(runtime, &wide.of, &wide.parameters, wide.trace.layout);
        cr_assert_eq(prover_plan_of(prover, wide.trace)->gpus, expected);
        for (int time = 0; time < 3; time++) {
            prove(&wide, prover, NULL);
        }
        weft_stark_prover_destroy(prover);
    }
    weft_runtime_destroy(runtime);
}

Test(cuda_faults, cpus_alone_leave_broken_gpus_alone)
{
    need_gpus(2);
    setenv("WEFT_EMULATED_FAIL_ALLOCATION", "1+", 1);
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    job wide = wide_job(8, 10);
    prove_with(&wide, (weft_runtime_options){.cpus = 2, .grain = FINEST_GRAIN}, NULL, 1);
}

/* With `lasting` false the fault strikes once, and the same prover must then succeed. */
static void survive(const char *fault, const char *when, const char *message, bool lasting)
{
    need_gpus(2);
    setenv(fault, when, 1);
    job wide = wide_job(10, 100);
    weft_runtime *runtime = runtime_with(
        (weft_runtime_options){.gpus = 2, .grain = SHARDING_GRAIN, .gpu_memory = 64 * MEBIBYTE});
    weft_stark_prover *prover = prover_of(runtime, &wide.of, &wide.parameters, wide.trace.layout);
    weft_error error;
    require_failure(attempt(&wide, prover, NULL, &error), &error, WEFT_EXHAUSTED, message);
    cr_assert_eq(attempt(&wide, prover, NULL, &error), lasting ? WEFT_EXHAUSTED : WEFT_OK);
    weft_stark_prover_destroy(prover);
    weft_runtime_destroy(runtime);
}

Test(cuda_faults, a_refused_launch_fails_one_run)
{
    survive("WEFT_EMULATED_FAIL_LAUNCH", "25", "refused a launch", false);
}

Test(cuda_faults, the_command_exits_with_3_and_leaves_no_proof)
{
    need_gpus(2);
    const char *script =
        "cd \"$(mktemp -d)\" && trap 'rm -rf \"$PWD\"' EXIT && " WEFT_COMMAND
        " example fibonacci --log-rows 8 -o . && "
        "for fault in LAUNCH=9 KERNEL=9 ALLOCATION=1+; do env "
        "WEFT_EMULATED_FAIL_$fault " WEFT_COMMAND
        " prove fibonacci.air fibonacci.npy --public @fibonacci.public --cpus 0 -o proof; "
        "[ $? = 3 ] && [ \"$(ls -A | wc -l)\" = 3 ] || exit 1; done";
    cr_redirect_stdout();
    cr_redirect_stderr();
    cr_assert_eq(system(script), 0); /* NOLINT(cert-env33-c) */
}

Test(cuda_faults, no_gpu_memory)
{
    survive("WEFT_EMULATED_FAIL_ALLOCATION", "12+", "a GPU refuses memory", true);
}

Test(cuda_faults, no_pinned_memory)
{
    survive("WEFT_EMULATED_FAIL_PINNING", "3+", "pinned memory", true);
}
#endif
