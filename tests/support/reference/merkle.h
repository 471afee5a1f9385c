/* Merkle trees with every layer kept. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_MERKLE_H
#define WEFT_TESTS_SUPPORT_REFERENCE_MERKLE_H

#include "tests/support/reference/hash.h"
#include "tests/support/reference/matrix.h"

typedef struct merkle {
    matrix layers[32]; /* from the leaves' digests to the cap */
    unsigned levels;   /* the index of the cap */
} merkle;

/* Of Montgomery forms, with a leaf's part of each matrix in one row. */
merkle merkle_of(hash_choice choice, const matrix *matrices, size_t count, unsigned cap_height);

/* The same words, with this many rows joined into each. */
matrix joined_rows(matrix of, unsigned log_rows);

#endif
