/* What the prover and the verifier need of an AIR. */
#ifndef WEFT_PIPELINES_STARK_AIR_AIR_H
#define WEFT_PIPELINES_STARK_AIR_AIR_H

#include "weft/air.h"
#include "weft/circuit.h"

/* A blinding tuple spans any extension. Its columns are a table's last, but for that of its count.
 */
#define BLINDING_WIDTH WEFT_MAX_EXTENSION

/* SHA-256 of all that fixes the AIR's meaning, and of none of its names or spelling. */
const uint8_t *weft_air_digest(const weft_air *air);

/* Of any tuple, and at least 1. */
size_t weft_air_widest_tuple(const weft_air *air);

typedef struct table_contents {
    /* Without duplicates, and without nodes that no constraint or lookup reaches. */
    weft_circuit circuit;
    size_t first_public;     /* among those of the AIR */
    weft_trace preprocessed; /* canonical and column-major */
    weft_trace periodic;     /* likewise, each repeated to the longest period */
    bool blinded;
} table_contents;

const table_contents *weft_table_contents(const weft_table *table);

/* What a table's height decides. */
typedef struct table_form {
    const weft_table *table;
    const weft_table_info *info;
    const table_contents *contents;
    unsigned log_rows;
    unsigned degree;          /* of all its constraints, as Plonky3 counts it */
    unsigned log_chunks;      /* of the quotient */
    size_t cosets;            /* that determine the quotient: at most one for each chunk */
    weft_fraction *fractions; /* the lookups, packed as Plonky3 packs them */
    size_t fraction_count;
} table_form;

/* Makes the form of each table, or gives WEFT_INVALID for heights that do not suit the AIR. Each
 * must be a power of two that the field has a domain for, and the pinned one if there is one; and
 * the lookups' bounds times the heights must sum to less than the modulus. */
weft_status weft_forms_create(table_form **forms, const weft_air *air, const size_t *rows,
                              weft_error *error);
void weft_forms_destroy(table_form *forms, const weft_air *air);

/* Each gives WEFT_INVALID, with the cause, for what does not suit the AIR. Of a trace, only the
 * shape is looked at. */
weft_status weft_air_accept_public(const weft_air *air, const uint32_t *values, size_t count,
                                   weft_error *error);
weft_status weft_air_accept_witness(const weft_air *air, const weft_witness *witness,
                                    weft_error *error);

/* Starts a message with the table's name, if it has one. Returns `status`. */
weft_status weft_table_blame(const weft_table *table, weft_status status, weft_error *error);

/* A table's values on the host. */
typedef struct table_values {
    const weft_table *table;
    const weft_trace *trace;
    const uint32_t *public_values; /* its own */
    uint32_t *added;               /* the columns that Weft adds: canonical and column-major */
} table_values;

/* Gives WEFT_INVALID with the row and column of the first value outside the field, or WEFT_OK. */
weft_status weft_table_explain_range(const table_values *values, weft_error *error);

/* Gives WEFT_REJECTED with the first constraint that fails on this row, or WEFT_OK. */
weft_status weft_table_explain_row(const table_values *values, size_t row, weft_error *error);

/* These take the values of every table. */

/* Fills in the automatic counts, which start as zeros. */
weft_status weft_air_count(const weft_air *air, const table_values *values, weft_error *error);

/* Gives WEFT_REJECTED with the first tuple that is left over on a bus, or WEFT_OK. */
weft_status weft_air_explain_buses(const weft_air *air, const table_values *values,
                                   weft_error *error);

#endif
