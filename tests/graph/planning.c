/* Dependencies, rounds and slots, as a plan's drawing and description show them. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/stir.h"

static weft_runtime *runtime;
static weft_graph *graph;
static const weft_view none;

static void set_up(void)
{
    runtime = runtime_with((weft_runtime_options){.cpus = 2, .grain = FINEST_GRAIN});
    graph = graph_for(runtime);
}

static void tear_down(void)
{
    weft_graph_destroy(graph);
    weft_runtime_destroy(runtime);
}

TestSuite(planning, .init = set_up, .fini = tear_down);

static weft_plan *take_plan(void)
{
    weft_graph *recorded = graph;
    graph = NULL;
    return plan_of(runtime, recorded);
}

static void use_machine(weft_machine machine)
{
    weft_graph_destroy(graph);
    graph = weft_graph_create(&machine);
}

static char *drawing_of(const weft_plan *plan)
{
    size_t size = 1 << 20;
    char *text = keep(size + 1, 1);
    FILE *stream = fmemopen(text, size, "w");
    cr_assert(stream);
    weft_plan_write_dot(plan, stream);
    cr_assert_eq(fclose(stream), 0);
    return text;
}

/* Word (later, earlier) says whether a chain of edges leads from one unit to the other. */
static matrix order_of(const weft_plan *plan)
{
    size_t units = weft_plan_describe(plan)->units;
    matrix waits = matrix_zero(units, units);
    for (char *arrow = drawing_of(plan); (arrow = strstr(arrow + 1, " -> u"));) {
        const char *start = arrow;
        while (start[-1] != 'u') {
            start--;
        }
        size_t earlier = strtoul(start, NULL, 10);
        size_t later = strtoul(arrow + 5, NULL, 10);
        REQUIRE(earlier < later && later < units, "an edge from %zu to %zu", earlier, later);
        *cell(waits, later, earlier) = 1;
    }
    for (size_t later = 0; later < units; later++) {
        for (size_t middle = later; middle--;) {
            for (size_t i = 0; i < middle && *cell(waits, later, middle); i++) {
                *cell(waits, later, i) |= *cell(waits, middle, i);
            }
        }
    }
    return waits;
}

Test(planning, only_tasks_that_conflict_wait_for_each_other)
{
    weft_view shared = weft_buffer(graph, "shared", 8, 2);
    weft_view copies = weft_buffer(graph, "copies", 1, 2);
    add_stir(graph, &stir_write, none, weft_rows(shared, 0, 4), NULL);
    add_stir(graph, &stir_write, none, weft_rows(shared, 4, 4), NULL);
    add_stir(graph, &stir_write, weft_rows(shared, 0, 4), weft_columns(copies, 0, 1), NULL);
    add_stir(graph, &stir_write, weft_columns(shared, 1, 1), weft_columns(copies, 1, 1), NULL);
    add_stir(graph, &stir_modify, none, weft_columns(shared, 0, 1), NULL);
    add_stir(graph, &stir_write, none, weft_rows(shared, 7, 1), NULL);
    static const char *const expected[] = {"", "0", "10", "110", "1110", "11111"};
    weft_plan *plan = take_plan();
    matrix waits = order_of(plan);
    cr_assert_eq(waits.rows, COUNT(expected));
    for (size_t later = 0; later < waits.rows; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            cr_expect_eq(*cell(waits, later, earlier), expected[later][earlier] == '1',
                         "task %zu after task %zu", later, earlier);
        }
    }
    weft_plan_destroy(plan);
}

Test(planning, a_round_is_one_unit_and_rounds_nest)
{
    weft_view words = weft_buffer(graph, "words", 6, 1);
    for (size_t round = 0; round < 2; round++) {
        cr_assert_gt(weft_task_count(graph, 1e9, 64), 1);
        weft_round_begin(graph);
        add_stir(graph, &stir_write, none, weft_rows(words, 3 * round, 1), NULL);
        weft_round_begin(graph);
        add_stir(graph, &stir_write, none, weft_rows(words, 3 * round + 1, 1), NULL);
        weft_round_end(graph);
        cr_assert_eq(weft_task_count(graph, 1e9, 64), 1);
        add_stir(graph, &stir_write, none, weft_rows(words, 3 * round + 2, 1), NULL);
        weft_round_end(graph);
    }
    weft_plan *plan = take_plan();
    cr_expect(weft_plan_describe(plan)->tasks == 6 && weft_plan_describe(plan)->units == 2);
    cr_expect(strstr(drawing_of(plan), "round of 3"));
    weft_plan_destroy(plan);
}

Test(planning, a_chain_of_short_tasks_is_one_unit_on_the_calling_thread)
{
    weft_machine machine = *weft_runtime_machine(runtime);
    machine.grain = 150e-6;
    use_machine(machine);
    weft_view word = weft_buffer(graph, "word", 1, 1);
    for (int i = 0; i < 20; i++) {
        add_stir(graph, i ? &stir_modify : &stir_write, none, word, NULL);
    }
    weft_plan *plan = take_plan();
    cr_expect(weft_plan_describe(plan)->units == 1 && weft_plan_describe(plan)->on_calling_thread);
    weft_plan_destroy(plan);
}

/* Else the second round would wait for the first, or for the task that needs both. */
Test(planning, long_rounds_of_short_tasks_stay_apart)
{
    weft_machine machine = *weft_runtime_machine(runtime);
    machine.grain = 1e-8;
    use_machine(machine);
    weft_view start = weft_buffer(graph, "start", 1, 1);
    weft_view words = weft_buffer(graph, "words", 2, 1);
    add_stir(graph, &stir_write, none, start, NULL);
    for (size_t round = 0; round < 2; round++) {
        weft_round_begin(graph);
        for (int i = 0; i < 50; i++) {
            add_stir(graph, &stir_write, start, weft_rows(words, round, 1), NULL);
        }
        weft_round_end(graph);
    }
    add_stir(graph, &stir_modify, words, start, NULL);
    weft_plan *plan = take_plan();
    cr_expect_eq(weft_plan_describe(plan)->units, 4);
    weft_plan_destroy(plan);
}

Test(planning, task_counts_are_powers_of_two_within_the_limit)
{
    for (size_t limit = 1; limit < 100; limit++) {
        size_t count = weft_task_count(graph, 1e12, limit);
        cr_assert(count && count <= limit && !(count & (count - 1)));
    }
    cr_assert_eq(weft_task_count(graph, 0, 64), 1);
}

static const uint32_t *column_of(weft_tile tile, size_t column)
{
    return tile.words + column * tile.stride;
}

static bool share_memory(weft_tile one, weft_tile other)
{
    for (size_t i = 0; i < one.columns * other.columns; i++) {
        uintptr_t a = (uintptr_t)column_of(one, i % one.columns);
        uintptr_t b = (uintptr_t)column_of(other, i / one.columns);
        if (a < b + 4 * other.rows && b < a + 4 * one.rows) {
            return true;
        }
    }
    return false;
}

static void require_safe(const weft_plan *plan, const stirring *program)
{
    matrix waits = order_of(plan);
    cr_assert_eq(waits.rows, program->tasks);
    uintptr_t lowest = UINTPTR_MAX;
    uintptr_t highest = 0;
    for (size_t later = 0; later < program->tasks; later++) {
        const weft_tile *own = program->steps[later].seen;
        uintptr_t end = (uintptr_t)(column_of(own[1], own[1].columns - 1) + own[1].rows);
        lowest = (uintptr_t)own[1].words < lowest ? (uintptr_t)own[1].words : lowest;
        highest = end > highest ? end : highest;
        for (size_t earlier = 0; earlier < later; earlier++) {
            const weft_tile *other = program->steps[earlier].seen;
            REQUIRE(*cell(waits, later, earlier) ||
                        !(share_memory(own[1], other[1]) || share_memory(own[1], other[0]) ||
                          share_memory(own[0], other[1])),
                    "tasks %zu and %zu race", earlier, later);
        }
    }
    REQUIRE(highest - lowest <= weft_plan_describe(plan)->peak_bytes, "the peak is exceeded");
}

Test(planning, reusing_slots_is_safe_under_every_schedule)
{
    static const uint32_t input[STIR_INPUT_ROWS] = {1};
    size_t peaks[2] = {0};
    for (unsigned i = 0; i < 80; i++) {
        begin_case();
        random_seed(i / 2);
        note("case %u", i);
        weft_machine machine = *weft_runtime_machine(runtime);
        machine.memory = i % 2 ? 1 : machine.memory;
        use_machine(machine);
        stirring program = record_stirring(graph, 40, false, true);
        weft_plan *plan = take_plan();
        weft_run *run = run_of(plan);
        cr_assert_eq(weft_run_bind(run, program.input, input, NULL), WEFT_OK);
        execute(run);
        require_safe(plan, &program);
        cr_assert_lt(weft_plan_describe(plan)->slots, weft_plan_describe(plan)->buffers - 1);
        peaks[i % 2] += weft_plan_describe(plan)->peak_bytes;
        weft_run_close(run);
        weft_plan_destroy(plan);
    }
    cr_expect_lt(peaks[1], peaks[0], "a tight budget saves no memory");
}

Test(planning, a_long_pipeline_needs_the_memory_of_two_stages)
{
    const size_t bytes = 1 << 20;
    weft_view previous = none;
    for (int i = 0; i < 50; i++) {
        weft_view next = weft_buffer(graph, "stage", bytes / sizeof(uint32_t), 1);
        add_stir(graph, &stir_write, previous, next, NULL);
        previous = next;
    }
    weft_plan *plan = take_plan();
    size_t peak = weft_plan_describe(plan)->peak_bytes;
    cr_expect(peak >= 2 * bytes && peak < 3 * bytes, "%zu bytes", peak);
    weft_plan_destroy(plan);
}

Test(planning, names_are_copied_and_escaped_in_the_drawing)
{
    static weft_task_kind odd;
    odd = stir_write;
    odd.name = "say \"so\"\\";
    char phase[] = "two\nlines\"];";
    weft_phase(graph, phase);
    phase[0] = '\0';
    add_stir(graph, &odd, none, weft_buffer(graph, "word", 1, 1), NULL);
    weft_plan *plan = take_plan();
    const char *text = drawing_of(plan);
    cr_expect(strstr(text, "label=\"say \\\"so\\\"\\\\\"]"), "%s", text);
    cr_expect(strstr(text, "label=\"two lines\\\"];\";"), "%s", text);
    weft_plan_destroy(plan);
}
