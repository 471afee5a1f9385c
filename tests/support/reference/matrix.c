#include "tests/support/reference/matrix.h"

#include <string.h>

#include "tests/support/check.h"
#include "tests/support/random.h"

matrix matrix_zero(size_t rows, size_t columns)
{
    return (matrix){keep(rows * columns, sizeof(uint32_t)), rows, columns};
}

matrix matrix_rows(matrix of, size_t first, size_t count)
{
    return (matrix){cell(of, first, 0), count, of.columns};
}

matrix matrix_transposed(matrix of)
{
    matrix turned = matrix_zero(of.columns, of.rows);
    for (size_t i = 0; i < of.rows; i++) {
        for (size_t j = 0; j < of.columns; j++) {
            *cell(turned, j, i) = *cell(of, i, j);
        }
    }
    return turned;
}

matrix matrix_montgomery(const ring *in, matrix canonical)
{
    matrix forms = matrix_zero(canonical.rows, canonical.columns);
    for (size_t i = 0; i < forms.rows * forms.columns; i++) {
        forms.words[i] = montgomery_of(in, canonical.words[i]);
    }
    return forms;
}

matrix matrix_reversed(matrix of)
{
    matrix moved = matrix_zero(of.rows, of.columns);
    for (size_t row = 0; row < of.rows; row++) {
        memcpy(cell(moved, reversed_row(row, of.rows), 0), cell(of, row, 0),
               of.columns * sizeof *of.words);
    }
    return moved;
}

matrix matrix_uniform(const ring *in, size_t rows, size_t columns)
{
    matrix made = matrix_zero(rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        made.words[i] = random_word() % in->modulus;
    }
    return made;
}

matrix matrix_random(const ring *in, size_t rows, size_t columns)
{
    uint32_t top = in->modulus - 1;
    uint32_t edges[] = {0, 1, top, top / 2, canonical_of(in, 1), canonical_of(in, top)};
    uint32_t only = RANDOM_ITEM(edges);
    unsigned style = random_between(0, 7);
    matrix made = matrix_uniform(in, rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        if (style == 0) {
            made.words[i] = only;
        } else if (style <= 2 && !random_one_in(4)) {
            made.words[i] = RANDOM_ITEM(edges);
        }
    }
    return made;
}

number number_at(matrix of, size_t row)
{
    number x = {{0}};
    memcpy(x.c, cell(of, row, 0), of.columns * sizeof *x.c);
    return x;
}

void number_put(matrix of, size_t row, number x)
{
    memcpy(cell(of, row, 0), x.c, of.columns * sizeof *x.c);
}

size_t reversed_row(size_t row, size_t rows)
{
    size_t reversed = 0;
    for (; rows > 1; rows /= 2, row /= 2) {
        reversed = 2 * reversed + row % 2;
    }
    return reversed;
}
