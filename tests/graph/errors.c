/* What recording and planning refuse. */
#include <criterion/criterion.h>

#include "tests/support/misuse.h"
#include "tests/support/stir.h"

TestSuite(recording, .init = misuse_set_up, .fini = misuse_tear_down);

static const weft_view none;

static weft_view square(void)
{
    return weft_buffer(misused, "square", 4, 4);
}

Test(recording, the_first_error_sticks)
{
    weft_view before = square();
    weft_graph_fail(misused, WEFT_EXHAUSTED, "error %d", 1);
    weft_graph_fail(misused, WEFT_INVALID, "error %d", 2);
    add_stir(misused, &stir_modify, none, weft_rows(before, 9, 9), NULL);
    cr_expect(!square().buffer && !weft_output(misused, before).buffer);
    cr_expect_null(weft_graph_allocate(misused, 1, 1));
    cr_expect_eq(weft_graph_status(misused, NULL), WEFT_EXHAUSTED);
    expect_refused(WEFT_EXHAUSTED, "error 1");
}

Test(recording, a_null_graph_has_failed)
{
    weft_graph_destroy(misused);
    misused = NULL;
    weft_phase(misused, "any");
    weft_round_begin(misused);
    weft_copy(misused, weft_output(misused, square()), weft_input(misused, "any", 4, 4));
    weft_round_end(misused);
    cr_expect_eq(weft_task_count(misused, 1e12, 64), 1);
    expect_refused(WEFT_EXHAUSTED, "out of memory");
}

Test(recording, a_machine_needs_workers_and_a_grain)
{
    const weft_machine *machines[] = {NULL, &(weft_machine){.cpus = 1},
                                      &(weft_machine){.grain = 1}};
    for (size_t i = 0; i < COUNT(machines); i++) {
        weft_graph_destroy(misused);
        misused = weft_graph_create(machines[i]);
        cr_expect_eq(square().buffer, 0);
        expect_refused(WEFT_INVALID, "machine");
    }
}

Test(recording, views_must_lie_in_their_buffers)
{
    for (size_t i = 0; i < 6; i++) {
        weft_view whole = square();
        weft_view outside[] = {weft_rows(whole, 2, 3),
                               weft_columns(whole, 5, 0),
                               weft_rows(whole, SIZE_MAX, 2),
                               weft_columns(weft_rows(weft_rows(whole, 0, 2), 1, 2), 0, 0),
                               {whole.buffer + 1, 0, 1, 0, 1},
                               {whole.buffer, 0, 5, 0, 1}};
        add_stir(misused, &stir_write, none, outside[i], NULL);
        expect_refused(WEFT_INVALID, "outside its buffer");
    }
}

Test(recording, sizes_that_overflow_are_refused)
{
    weft_buffer(misused, "vast", SIZE_MAX / 2, 4);
    expect_refused(WEFT_INVALID, "'vast'");
    cr_expect_null(weft_graph_allocate(misused, SIZE_MAX / 2, 4));
    expect_refused(WEFT_EXHAUSTED, "out of memory");
}

Test(recording, inputs_and_constants_are_read_only)
{
    add_stir(misused, &stir_write, none, weft_input(misused, "input", 1, 1), NULL);
    expect_refused(WEFT_INVALID, "writes an input");
    add_stir(misused, &stir_modify, none, weft_constant(misused, "one", &(uint32_t){1}, 1, 1),
             NULL);
    expect_refused(WEFT_INVALID, "or a constant");
    weft_output(misused, weft_input(misused, "input", 1, 1));
    expect_refused(WEFT_INVALID, "an output must");
}

Test(recording, words_are_written_before_they_are_read)
{
    add_stir(misused, &stir_modify, none, square(), NULL);
    expect_refused(WEFT_INVALID, "reads 'square' before it is written");
    for (int output = 0; output < 2; output++) {
        weft_view whole = square();
        add_stir(misused, &stir_write, none, weft_rows(whole, 0, 3), NULL);
        if (output) {
            weft_output(misused, whole);
        } else {
            add_stir(misused, &stir_write, whole, square(), NULL);
        }
        expect_refused(WEFT_INVALID, output ? "not written whole" : "before it is written");
    }
}

Test(recording, rounds_must_be_balanced)
{
    weft_round_begin(misused);
    expect_refused(WEFT_INVALID, "never ends");
    weft_round_end(misused);
    expect_refused(WEFT_INVALID, "never began");
}

Test(recording, a_kind_must_be_complete_and_fit_its_views)
{
    static const struct {
        const char *access, *cause;
    } faults[] = {{NULL, "needs a name"},      {"rx", "letters"},        {"*", "letters"},
                  {"r*w", "letters"},          {"r", "number of views"}, {"rww", "number of views"},
                  {"rwww*", "number of views"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        weft_task_kind kind = stir_write;
        kind.access = faults[i].access;
        add_stir(misused, &kind, none, square(), NULL);
        expect_refused(WEFT_INVALID, faults[i].cause);
    }
    weft_copy(misused, square(), weft_input(misused, "input", 4, 3));
    expect_refused(WEFT_INVALID, "task 'copy': the views differ in shape");
}
