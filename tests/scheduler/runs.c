/* Running plans: repeatedly, from several threads, and within a memory budget. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "scheduler/state.h"
#include "tests/support/stir.h"

#define MEBIBYTE ((size_t)1 << 20)

TestSuite(runs, .timeout = 120);

static const weft_view none;

static weft_runtime *eager_runtime(int cpus)
{
    return runtime_with((weft_runtime_options){.cpus = cpus, .grain = FINEST_GRAIN});
}

#define INPUTS 8

typedef struct client {
    weft_plan *plan;
    stirring program;
    uint32_t inputs[INPUTS][STIR_INPUT_ROWS];
    uint32_t expected[INPUTS];
    unsigned times, right;
} client;

static client client_of(weft_runtime *runtime, unsigned times)
{
    weft_graph *graph = graph_for(runtime);
    client made = {.program = record_stirring(graph, 24, true, false), .times = times};
    made.plan = plan_of(runtime, graph);
    for (size_t i = 0; i < INPUTS; i++) {
        made.inputs[i][0] = random_word();
        made.expected[i] = stirred_in_order(&made.program, made.inputs[i]);
    }
    return made;
}

/* Each run executes twice, with another input. */
static void *serve(void *argument)
{
    client *self = argument;
    unsigned turn = self->times;
    for (unsigned time = 0; time < self->times; time++) {
        weft_run *run;
        bool right = !weft_run_open(&run, self->plan, NULL);
        for (int again = 0; again < 2 && right; again++, turn++) {
            right =
                !weft_run_bind(run, self->program.input, self->inputs[turn % INPUTS], NULL) &&
                !weft_run_execute(run, NULL, NULL) &&
                *weft_run_read(run, self->program.output).words == self->expected[turn % INPUTS];
        }
        weft_run_close(run);
        self->right += right;
    }
    return NULL;
}

Test(runs, any_number_of_workers_gives_the_sequential_result)
{
    static const int cpus[] = {1, 2, 3, 8, 16};
    for (size_t c = 0; c < COUNT(cpus); c++) {
        weft_runtime *runtime = eager_runtime(cpus[c]);
        for (int i = 0; i < 8; i++) {
            client one = client_of(runtime, 5);
            cr_assert_eq(weft_plan_describe(one.plan)->on_calling_thread, cpus[c] == 1);
            serve(&one);
            cr_assert_eq(one.right, one.times, "%d CPUs, graph %d", cpus[c], i);
            weft_plan_destroy(one.plan);
        }
        weft_runtime_destroy(runtime);
    }
}

Test(runs, threads_share_plans_and_workers)
{
    weft_runtime *runtimes[] = {eager_runtime(3), eager_runtime(3), eager_runtime(1)};
    client clients[9];
    pthread_t threads[COUNT(clients)];
    for (size_t i = 0; i < COUNT(clients); i++) {
        clients[i] =
            i < COUNT(runtimes) ? client_of(runtimes[i], 40) : clients[i - COUNT(runtimes)];
        clients[i].times++;
    }
    for (size_t i = 0; i < COUNT(clients); i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, serve, &clients[i]), 0);
    }
    for (size_t i = 0; i < COUNT(clients); i++) {
        cr_assert_eq(pthread_join(threads[i], NULL), 0);
        cr_expect_eq(clients[i].right, clients[i].times);
    }
    for (size_t i = 0; i < COUNT(runtimes); i++) {
        weft_plan_destroy(clients[i].plan);
        weft_runtime_destroy(runtimes[i]);
    }
}

#define GUESTS 3

static atomic_uint arrived;

/* Returns only once every guest runs, and writes whether its scratch was its own. */
static void meet(const weft_task *task)
{
    unsigned *scratch = task->scratch;
    unsigned place = *scratch = atomic_fetch_add(&arrived, 1);
    atomic_fetch_add(&arrived, GUESTS);
    while (atomic_load(&arrived) < GUESTS * (GUESTS + 1)) {
        sched_yield();
    }
    *task->tiles[0].words = *(volatile unsigned *)scratch == place && (uintptr_t)scratch % 64 == 0;
}

static size_t one_word(const weft_task *task)
{
    (void)task;
    return sizeof(unsigned);
}

Test(runs, independent_tasks_run_at_once_with_their_own_scratch)
{
    static const weft_task_kind kind = {"meet", "w", meet, .scratch = one_word};
    weft_runtime *runtime = eager_runtime(GUESTS);
    trial meeting = {.graph = graph_for(runtime)};
    weft_view verdicts = weft_buffer(meeting.graph, "verdicts", GUESTS, 1);
    for (size_t i = 0; i < GUESTS; i++) {
        weft_view own = weft_rows(verdicts, i, 1);
        weft_add_task(meeting.graph, &kind, &own, 1, NULL, 0);
    }
    expect_words(&meeting, "verdicts", verdicts, (matrix){(uint32_t[]){1, 1, 1}, GUESTS, 1});
    execute_on_runtime(&meeting, runtime);
    weft_runtime_destroy(runtime);
}

Test(runs, only_inputs_are_bound_and_only_outputs_are_read)
{
    weft_runtime *runtime = eager_runtime(2);
    client one = client_of(runtime, 0);
    stirring program = one.program;
    weft_error error;
    for (int time = 0; time < 2; time++) {
        weft_run *run = run_of(one.plan);
        require_failure(weft_run_execute(run, NULL, &error), &error, WEFT_INVALID, "not bound");
        require_failure(weft_run_bind(run, program.output, one.inputs[0], &error), &error,
                        WEFT_INVALID, "only an input");
        require_success(weft_run_bind(run, program.input, one.inputs[0], &error), &error);
        cr_expect_null(weft_run_read(run, program.output).words);
        execute(run);
        cr_expect_eq(*weft_run_read(run, program.output).words, one.expected[0]);
        cr_expect_null(weft_run_read(run, program.input).words);
        cr_expect_null(weft_run_read(run, program.steps[1].to).words);
        cr_expect_null(weft_run_read(run, weft_rows(program.output, 1, 1)).words);
        weft_run_close(run);
    }
    weft_plan_destroy(one.plan);
    weft_runtime_destroy(runtime);
}

static void check_report(void *context, const weft_report *report)
{
    cr_assert(report->event_count == 2 && report->phase_count == 2);
    const weft_event *events = report->events;
    cr_expect_str_eq(events[1].name, "modify");
    cr_expect_str_eq(events[1].phase, "second");
    cr_expect_str_eq(report->phases[0].name, "first");
    cr_expect(0 <= events[0].start && events[0].start <= events[0].end &&
              events[0].end <= events[1].start && events[1].end <= report->seconds);
    ++*(int *)context;
}

Test(runs, an_observer_gets_one_report_in_the_order_of_time)
{
    for (int cpus = 1; cpus <= 2; cpus++) {
        weft_runtime *runtime = eager_runtime(cpus);
        weft_graph *graph = graph_for(runtime);
        weft_view words = weft_buffer(graph, "words", 100, 1);
        weft_phase(graph, "first");
        add_stir(graph, &stir_write, none, words, NULL);
        weft_phase(graph, "second");
        add_stir(graph, &stir_modify, none, words, NULL);
        weft_plan *plan = plan_of(runtime, graph);
        weft_run *run = run_of(plan);
        int reports = 0;
        weft_observer observer = {.finished = check_report, .context = &reports};
        cr_expect(weft_run_execute(run, &observer, NULL) == WEFT_OK && reports == 1);
        weft_run_close(run);
        weft_plan_destroy(plan);
        weft_runtime_destroy(runtime);
    }
}

static weft_plan *plan_needing(weft_runtime *runtime, size_t bytes)
{
    weft_graph *graph = graph_for(runtime);
    add_stir(graph, &stir_write, none, weft_buffer(graph, "words", bytes / 4, 1), NULL);
    return plan_of(runtime, graph);
}

static void expect_no_room(weft_plan *plan, const char *part)
{
    weft_run *run;
    weft_error error;
    require_failure(weft_run_open(&run, plan, &error), &error, WEFT_EXHAUSTED, part);
    cr_expect_null(run);
}

Test(runs, the_budget_bounds_all_runs_together)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 2, .memory = 7 * MEBIBYTE});
    weft_plan *plans[] = {plan_needing(runtime, 3 * MEBIBYTE), plan_needing(runtime, 6 * MEBIBYTE),
                          plan_needing(runtime, 8 * MEBIBYTE)};
    expect_no_room(plans[2], "the memory budget is");
    weft_run *first = run_of(plans[0]);
    weft_run *second = run_of(plans[0]);
    expect_no_room(plans[0], "other runs hold");
    weft_run_close(first);
    expect_no_room(plans[1], "other runs hold");
    weft_run_close(second);
    weft_run *larger = run_of(plans[1]);
    execute(larger);
    weft_run_close(larger);
    for (size_t i = 0; i < COUNT(plans); i++) {
        weft_plan_destroy(plans[i]);
    }
    weft_runtime_destroy(runtime);
}

/* Returns what a run's memory held, and leaves a mark there. */
static uint32_t swap_mark(weft_plan *plan, uint32_t mark)
{
    weft_run *run = run_of(plan);
    uint32_t *word = (uint32_t *)(void *)run->arena;
    uint32_t found = *word;
    *word = mark;
    weft_run_close(run);
    return found;
}

Test(runs, memory_passes_on_from_a_plan_that_ran_once)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 2});
    weft_plan *plans[] = {plan_needing(runtime, 3 * MEBIBYTE), plan_needing(runtime, 9 * MEBIBYTE),
                          plan_needing(runtime, 1024)};
    cr_expect_eq(swap_mark(plans[0], 1), 0);
    cr_expect_eq(swap_mark(plans[2], 2), 0, "a much smaller plan leaves it");
    cr_expect_eq(swap_mark(plans[1], 3), 1);
    cr_expect_eq(swap_mark(plans[0], 4), 3);
    cr_expect_eq(swap_mark(plans[1], 5), 0, "a plan that recurs keeps its own");
    cr_expect_eq(swap_mark(plans[0], 6), 4);
    for (size_t i = 0; i < COUNT(plans); i++) {
        weft_run *run = run_of(plans[i]);
        execute(run);
        weft_run_close(run);
        weft_plan_destroy(plans[i]);
    }
    cr_expect_eq(runtime->reserved, 0);
    weft_runtime_destroy(runtime);
}

Test(runs, an_empty_graph_runs)
{
    weft_runtime *runtime = eager_runtime(2);
    trial nothing = {.graph = graph_for(runtime)};
    execute_on_runtime(&nothing, runtime);
    weft_runtime_destroy(runtime);
}

/* StarPU's own lengths have 32 bits. The untouched pages of the input take no memory. */
Test(runs, lengths_pass_two_to_the_32)
{
    const size_t rows = ((size_t)1 << 32) + 5;
    uint32_t *words = mmap(NULL, rows * sizeof *words, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (words == MAP_FAILED) {
        cr_skip_test("this system does not overcommit 16 GiB");
    }
    words[rows - 1] = 77;
    weft_runtime *runtime = eager_runtime(2);
    weft_plan *vast = plan_needing(runtime, rows * sizeof *words);
    cr_expect_geq(weft_plan_describe(vast)->peak_bytes, rows * sizeof *words);
    weft_plan_destroy(vast);

    trial ends = {.graph = graph_for(runtime)};
    weft_view input = weft_input(ends.graph, "long", rows, 1);
    weft_view both = weft_buffer(ends.graph, "ends", 2, 1);
    trial_bind(&ends, input, words);
    weft_copy(ends.graph, weft_rows(both, 0, 1), weft_rows(input, 4, 1));
    weft_copy(ends.graph, weft_rows(both, 1, 1), weft_rows(input, rows - 1, 1));
    expect_words(&ends, "ends", both, (matrix){(uint32_t[]){0, 77}, 2, 1});
    execute_on_runtime(&ends, runtime);
    weft_runtime_destroy(runtime);
    munmap(words, rows * sizeof *words);
}

static void expect_no_runtime(weft_runtime_options options, weft_status status, const char *part)
{
    weft_runtime *runtime;
    weft_error error;
    require_failure(weft_runtime_create(&runtime, &options, &error), &error, status, part);
    cr_expect_null(runtime);
}

Test(runs, impossible_options_are_refused)
{
    expect_no_runtime((weft_runtime_options){.cpus = -2}, WEFT_INVALID, "CPUs");
    expect_no_runtime((weft_runtime_options){.cpus = 100000}, WEFT_INVALID, "CPUs");
    expect_no_runtime((weft_runtime_options){1, .isa = WEFT_ISA_COUNT}, WEFT_INVALID, "ISA");
    expect_no_runtime((weft_runtime_options){1, .grain = -1}, WEFT_INVALID, "grain");
    weft_runtime *other = eager_runtime(2);
    expect_no_runtime((weft_runtime_options){.cpus = 3}, WEFT_INVALID, "another runtime");
    weft_runtime_destroy(other);
    weft_runtime_destroy(eager_runtime(3));
}
