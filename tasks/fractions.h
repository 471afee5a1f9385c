/* A table's fractions, compiled for the LogUp kernels. */
#ifndef WEFT_TASKS_FRACTIONS_H
#define WEFT_TASKS_FRACTIONS_H

#include "tasks/cosets.h"
#include "weft/logup.h"

typedef struct fraction_program {
    weft_view code;
    weft_view
        derived; /* the values that are no sums of multiples of columns, on the matrix's rows */
    double operations; /* for one row */
} fraction_program;

/* Failures stick to the graph. */
fraction_program weft_compile_fractions(weft_graph *graph, coset_rows all,
                                        weft_constraints constraints, weft_lookups lookups,
                                        weft_view matrix);

#endif
