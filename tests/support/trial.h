/* One random case of a block: a machine, a graph for it, and what its views must come to hold. */
#ifndef WEFT_TESTS_SUPPORT_TRIAL_H
#define WEFT_TESTS_SUPPORT_TRIAL_H

#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/reference/hash.h"
#include "tests/support/reference/matrix.h"
#include "weft/graph.h"

/* The words of a view: given to an input, or expected of an output. */
typedef struct contents {
    weft_view view;
    matrix words; /* dense and column-major for an input */
    const char *name;
    struct contents *next;
} contents;

typedef struct trial {
    ring in;
    hash_choice choice;
    weft_graph *graph;
    contents *inputs, *expected;
    /* If set, it has the last word on the view `examined`. */
    void (*examine)(const struct trial *self, weft_tile found);
    weft_view examined;
    const void *context;
} trial;

/* Records a case. */
typedef void property(trial *self);

/* Runs the graph, calls trial_compare, and destroys the graph. */
typedef void executor(trial *self, void *context);

/* Runs cases `first` to `first + count` on random variations of a machine. Their numbers cycle
 * through the fields, the extensions and the hashes, and seed all else. If the machine has no
 * CPUs, the devices are random too. */
void run_trials(property *record, weft_machine machine, unsigned first, unsigned count,
                executor *execute, void *context);

/* The case numbers of one cycle. */
#define TRIAL_CYCLE (WEFT_FIELD_COUNT * 2 * WEFT_HASH_COUNT)

/* Runs task after task, with no plan. Each buffer and scratch area is an allocation of its own,
 * filled with junk, and under AddressSanitizer a task may touch nothing but its views. */
executor execute_in_order;

void trial_bind(trial *self, weft_view input, const uint32_t *words);

/* A view that holds these words, or the Montgomery forms of these elements. It is an input, a
 * buffer of its own, or a part of a larger one. */
weft_view trial_words(trial *self, matrix words);
weft_view trial_elements(trial *self, matrix canonical);

void expect_words(trial *self, const char *name, weft_view view, matrix words);
void expect_elements(trial *self, const char *name, weft_view view, matrix canonical);

void trial_compare(const trial *self, weft_tile (*read)(void *context, weft_view view),
                   void *context);

#endif
