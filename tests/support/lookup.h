/* Random lookups, and their proofs. */
#ifndef WEFT_TESTS_SUPPORT_LOOKUP_H
#define WEFT_TESTS_SUPPORT_LOOKUP_H

#include "tests/support/reference/matrix.h"
#include "weft/lookup.h"

/* The bytes last until the next case. */
typedef struct proved_lookup {
    weft_lookup_outcome outcome;
    uint8_t *bytes;
    size_t size;
} proved_lookup;

/* Rows drawn from the table's. */
matrix rows_among(matrix table, size_t count);

weft_trace lookup_trace(weft_field field, matrix canonical, weft_layout layout);
weft_lookup_table *lookup_table_of(weft_field field, matrix rows, weft_layout layout);

weft_status prove_lookup(proved_lookup *made, weft_runtime *runtime, const weft_lookup_table *table,
                         weft_trace values, weft_lookup_parameters parameters, weft_error *error);

#endif
