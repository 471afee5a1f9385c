/* Plonky3's challengers: a whole message that is hashed afresh, or a duplex. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_CHALLENGER_H
#define WEFT_TESTS_SUPPORT_REFERENCE_CHALLENGER_H

#include "tests/support/reference/hash.h"
#include "tests/support/reference/matrix.h"

/* Starts with all but the first two members zero. */
typedef struct challenger {
    hash_choice choice;
    bool overwrite;
    uint32_t sponge[WEFT_POSEIDON2_MAX_WIDTH];
    uint8_t *message;
    size_t observed, available;
} challenger;

/* Bytes, or for a duplex canonical elements. */
void challenger_seed(challenger *self, const void *bytes, size_t size);

/* Words as a graph holds them. */
void challenger_observe(challenger *self, matrix words);

/* Canonical elements. */
matrix challenger_sample(challenger *self, size_t rows, size_t columns);
matrix challenger_indices(challenger *self, size_t count, unsigned bits);

/* Observes the smallest witness for which the proof of work holds, or else fails, and returns its
 * Montgomery form. */
uint32_t challenger_grind(challenger *self, unsigned bits, bool holds);

#endif
