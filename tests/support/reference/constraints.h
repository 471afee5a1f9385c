/* Constraints and lookups, evaluated node by node at one point after another. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_CONSTRAINTS_H
#define WEFT_TESTS_SUPPORT_REFERENCE_CONSTRAINTS_H

#include "tests/support/reference/matrix.h"
#include "weft/circuit.h"

typedef struct plain_lookups {
    const weft_fraction *fractions;
    size_t count, widest;
    number alpha, beta;
    matrix sums; /* on the rows of the values; the quotient reads these two */
    number total;
} plain_lookups;

typedef struct weighted_circuit {
    const weft_circuit *circuit;
    const uint32_t *public_values;
    number alpha;
    matrix preprocessed, periodic; /* on the rows of the values */
    plain_lookups lookups;
} weighted_circuit;

/* The weighted sum on each row of the values, at `shift` times the points, of a trace of
 * `trace_rows` rows. It is divided by X^trace_rows - 1 wherever that is not zero. */
matrix plain_quotient(const ring *in, weighted_circuit of, matrix values, size_t trace_rows,
                      uint32_t shift);

/* LogUp's running total and fractions on the rows of a trace. */
matrix plain_sums(number *total, const ring *in, weighted_circuit of, matrix trace);

#endif
