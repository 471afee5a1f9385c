/* Dense matrices, row after row, that last until the next case begins. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_MATRIX_H
#define WEFT_TESTS_SUPPORT_REFERENCE_MATRIX_H

#include "tests/support/reference/field.h"

typedef struct matrix {
    uint32_t *words;
    size_t rows, columns;
} matrix;

static inline uint32_t *cell(matrix of, size_t row, size_t column)
{
    return &of.words[row * of.columns + column];
}

matrix matrix_zero(size_t rows, size_t columns);
matrix matrix_rows(matrix of, size_t first, size_t count);
matrix matrix_transposed(matrix of);
matrix matrix_montgomery(const ring *in, matrix canonical);

/* From natural to bit-reversed order, or back. */
matrix matrix_reversed(matrix of);

/* Uniform values, or else mostly or only those at the ends of the canonical or Montgomery range. */
matrix matrix_random(const ring *in, size_t rows, size_t columns);
matrix matrix_uniform(const ring *in, size_t rows, size_t columns);

/* A matrix of `degree` columns holds a number in each row. */
number number_at(matrix of, size_t row);
void number_put(matrix of, size_t row, number x);

/* Where a row lies among `rows` bit-reversed ones. */
size_t reversed_row(size_t row, size_t rows);

#endif
