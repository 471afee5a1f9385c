/* Polynomials and matrices modulo a 64-bit prime, and Boojum's hash, by the remainder operator. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_WIDE_H
#define WEFT_TESTS_SUPPORT_REFERENCE_WIDE_H

#include "tests/support/reference/matrix.h"

/* Column after column. It lasts until the next case begins. */
typedef struct wide_matrix {
    uint64_t *values;
    size_t rows, columns;
} wide_matrix;

static inline uint64_t *wide_cell(wide_matrix of, size_t row, size_t column)
{
    return &of.values[column * of.rows + row];
}

wide_matrix wide_zeros(size_t rows, size_t columns);

/* Uniform values, or else mostly or only those at the ends of the range. */
wide_matrix wide_random(uint64_t modulus, size_t rows, size_t columns);

/* As a view holds it. */
matrix wide_words(wide_matrix of);

uint64_t wide_sum(uint64_t a, uint64_t b, uint64_t modulus);
uint64_t wide_product(uint64_t a, uint64_t b, uint64_t modulus);
uint64_t wide_power(uint64_t base, uint64_t exponent, uint64_t modulus);

/* Each column's polynomial at shift * root^reverse(row), where the root's order is `rows`. */
wide_matrix wide_evaluated(wide_matrix coefficients, size_t rows, uint64_t root, uint64_t shift,
                           uint64_t modulus);

/* Destroys the matrix. */
size_t wide_rank(wide_matrix of, uint64_t modulus);

/* The nearest prime that is 1 modulo `step`, from `start` upwards or downwards. */
uint64_t wide_prime(uint64_t start, uint64_t step, bool upwards);

void boojum_permute(uint64_t *state);
void boojum_hash(uint64_t *digest, const uint64_t *elements, size_t count);

#endif
