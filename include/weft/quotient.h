/* Blocks that evaluate constraints on every row of a matrix. Of n constraints, number i has the
 * weight alpha^(n - 1 - i). Values are ordered as in weft/ntt.h. */
#ifndef WEFT_QUOTIENT_H
#define WEFT_QUOTIENT_H

#include "weft/circuit.h"
#include "weft/ntt.h"

typedef struct weft_constraints {
    const weft_circuit *circuit; /* compiled by the call, and not kept */
    weft_view public_values;     /* a column of Montgomery forms; empty if there are none */
    weft_view alpha;
    weft_view preprocessed, periodic; /* on the rows of the matrix; empty if there are none */
    size_t later; /* how many of the n constraints follow the circuit's, and are added elsewhere */
} weft_constraints;

/* The weighted sum over X^n - 1, for a trace of n = 2^log_rows rows, on each row of its extension
 * by the field's generator to any number of cosets. */
WEFT_API weft_view weft_quotient(weft_graph *graph, weft_domain *domain,
                                 weft_constraints constraints, weft_view extension,
                                 unsigned log_rows);

/* The weighted sum on the trace itself, which is zero on the rows that keep the constraints. */
WEFT_API weft_view weft_violations(weft_graph *graph, weft_domain *domain,
                                   weft_constraints constraints, weft_view trace);

#endif
