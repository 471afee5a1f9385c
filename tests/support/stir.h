/* Random graphs of a task that mixes words, whose result depends on the order of any two tasks that
 * conflict. */
#ifndef WEFT_TESTS_SUPPORT_STIR_H
#define WEFT_TESTS_SUPPORT_STIR_H

#include "tests/support/runtime.h"

/* Each reads its first view, which may be absent, and then writes or modifies its second. */
extern const weft_task_kind stir_write, stir_modify;

/* `seen` may be NULL; else the task copies its two tiles there whenever it runs. */
void add_stir(weft_graph *graph, const weft_task_kind *kind, weft_view from, weft_view to,
              weft_tile *seen);

#define STIR_INPUT_ROWS 64

typedef struct stirring {
    weft_view input, output; /* the output is one word, which depends on all the others */
    size_t tasks;
    struct stir_step {
        const weft_task_kind *kind;
        weft_view from, to;
        weft_tile seen[2];
    } *steps;
} stirring;

/* With `watched`, each task notes in its step where it ran, so runs must not overlap. */
stirring record_stirring(weft_graph *graph, size_t buffers, bool rounds, bool watched);

/* The output, by running the steps in order on separate buffers. */
uint32_t stirred_in_order(const stirring *program, const uint32_t *input);

#endif
