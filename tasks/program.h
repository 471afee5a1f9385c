/* A circuit compiled for the quotient kernels. */
#ifndef WEFT_TASKS_PROGRAM_H
#define WEFT_TASKS_PROGRAM_H

#include "tasks/tasks.h"
#include "weft/quotient.h"

typedef struct program {
    weft_view instructions;
    weft_view next_columns; /* counted from first_next */
    size_t first_next, next_span;
    size_t registers;
    bool uses_ends, uses_transition, uses_next_preprocessed;
    double operations; /* for one row, without the folding */
} program;

/* Requires that each node reads earlier ones, or what a matrix of this many columns and the
 * constraints' views have. */
bool weft_require_circuit(weft_graph *graph, weft_constraints constraints, size_t columns);

/* Failures stick to the graph. */
program weft_compile(weft_graph *graph, weft_constraints constraints, size_t columns);

#endif
