/* Random openings, made by the library and by a second prover that can cheat. That one is built on
 * the reference, with tables for its weights. It takes only the shape, the separators and the wire
 * format from the library. */
#ifndef WEFT_TESTS_SUPPORT_WHIR_H
#define WEFT_TESTS_SUPPORT_WHIR_H

#include "pipelines/whir/shape.h"
#include "tests/support/reference/matrix.h"

/* Matrices are canonical. */
typedef struct opening_case {
    ring in;
    whir_shape shape;
    matrix table;
    matrix points; /* one after another */
} opening_case;

/* All of it lasts until the next case. */
typedef struct made_opening {
    matrix cap;
    uint8_t *bytes;
    size_t size;
} made_opening;

/* Stages count from 1, and 0 is none. */
typedef struct whir_cheats {
    bool false_value;
    unsigned false_answer_in;
    unsigned other_table_in; /* commits to another table than it goes on with */
    bool other_leaves;       /* and answers with the leaves of the one that it goes on with */
    bool fitted_final_table; /* sends a table that makes up for every false claim */
    unsigned skipped_work;   /* counts the proofs of work that have bits */
} whir_cheats;

opening_case opening_case_of(const weft_whir_parameters *parameters, unsigned variables,
                             size_t points);

/* Little security, so that it is quick. */
weft_whir_parameters random_whir_parameters(unsigned variables);

made_opening library_opening(const opening_case *self, weft_runtime *runtime);
made_opening forged_opening(const opening_case *self, whir_cheats cheats);

/* Also requires that accepted values are the table's. */
weft_status verify_opening(const opening_case *self, made_opening made, weft_error *error);

/* The table of eq(point, x), and the sum of a table times that. */
matrix eq_weights(const ring *in, matrix point);
number table_at(const ring *in, matrix table, matrix point);

#endif
