/* A circuit compiled for the quotient kernels. */
#ifndef WEFT_TASKS_PROGRAM_H
#define WEFT_TASKS_PROGRAM_H

#include "tasks/tasks.h"
#include "weft/circuit.h"

typedef struct program {
    weft_view instructions;
    weft_view next_columns; /* counted from first_next */
    size_t first_next, next_span;
    size_t registers;
    bool uses_ends, uses_transition;
    double operations; /* for one row, without the folding */
} program;

/* For a matrix of this many columns. Failures stick to the graph. */
program weft_compile(weft_graph *graph, const weft_circuit *circuit, size_t columns,
                     size_t public_count);

#endif
