/* The prime fields, and matrices of their elements in the caller's memory. */
#ifndef WEFT_FIELD_H
#define WEFT_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "weft/status.h"

typedef enum weft_field {
    WEFT_BABYBEAR = 0,  /* 2^31 - 2^27 + 1; extensions X^4 - 11 and X^5 - 2 */
    WEFT_KOALABEAR = 1, /* 2^31 - 2^24 + 1; extensions X^4 - 3 and X^5 + X^2 - 1 */
    WEFT_FIELD_COUNT,   /* of the two-adic fields, which every block takes */
    /* 2^31 - 1, only for multilinear tables, sumchecks and GKR. Its buffers hold canonical values.
     * Its extension QM31 has the basis 1, i, u, iu, where i^2 = -1 and u^2 = 2 + i. */
    WEFT_M31 = 31,
} weft_field;

#define WEFT_MIN_EXTENSION 4
#define WEFT_MAX_EXTENSION 5

typedef struct weft_field_info {
    const char *name;
    uint32_t modulus;
    uint32_t generator;   /* of the multiplicative group; also the shift of committed cosets */
    unsigned two_adicity; /* no domain has more than 2^two_adicity points */
} weft_field_info;

/* Returns NULL unless the field is a two-adic one, which the functions below need. */
WEFT_API const weft_field_info *weft_field_describe(weft_field field);

/* Arguments of the API are canonical, in [0, p). Buffers of a graph, transcripts and proofs hold
 * Montgomery forms: x * 2^32 mod p. */
WEFT_API uint32_t weft_to_montgomery(weft_field field, uint32_t canonical);
WEFT_API uint32_t weft_from_montgomery(weft_field field, uint32_t montgomery);

/* The canonical generator of the subgroup of order 2^log_order, or 0 if there is none. */
WEFT_API uint32_t weft_root_of_unity(weft_field field, unsigned log_order);

/* All zeros means row after row of canonical values. */
typedef struct weft_layout {
    bool column_major;
    bool montgomery; /* as Plonky3 holds elements in memory */
} weft_layout;

/* A dense matrix, read in place and never changed. A value of p or more is refused. */
typedef struct weft_trace {
    const uint32_t *values;
    size_t rows;
    size_t columns;
    weft_layout layout;
} weft_trace;

#endif
