#include "tests/support/reference/polynomial.h"

uint32_t row_point(const ring *in, size_t row)
{
    size_t order = (size_t)1 << in->two_adicity;
    return mod_power(in, mod_root(in, order), reversed_row(row, order));
}

number value_at(const ring *in, matrix coefficients, size_t column, number x)
{
    number value = {{0}};
    for (size_t i = coefficients.rows; i--;) {
        value = number_horner(in, value, x, number_of(*cell(coefficients, i, column)));
    }
    return value;
}

/* Splits the remainder modulo X^2h - s^2 into those modulo X^h - s and X^h + s. */
static void split(const ring *in, matrix low, matrix high, uint32_t s)
{
    for (size_t i = 0; i < low.rows * low.columns; i++) {
        uint32_t product = mod_multiply(in, high.words[i], s);
        high.words[i] = mod_subtract(in, low.words[i], product);
        low.words[i] = mod_add(in, low.words[i], product);
    }
}

/* p(x) is the remainder of p modulo X - x, reached by halving X^rows - shift^rows. */
matrix evaluated(const ring *in, matrix coefficients, size_t rows, uint32_t shift)
{
    matrix values = matrix_zero(rows, coefficients.columns);
    uint32_t wrap = mod_power(in, shift, rows);
    for (size_t i = coefficients.rows * values.columns; i--;) {
        uint32_t *sum = &values.words[i % (rows * values.columns)];
        *sum = mod_add(in, mod_multiply(in, *sum, wrap), coefficients.words[i]);
    }
    for (size_t half = rows / 2; half; half /= 2) {
        size_t blocks = rows / half / 2;
        uint32_t step = mod_root(in, 2 * blocks);
        uint32_t s = mod_power(in, shift, half);
        for (size_t i = 0; i < blocks; i++, s = mod_multiply(in, s, step)) {
            size_t first = 2 * half * reversed_row(i, blocks);
            split(in, matrix_rows(values, first, half), matrix_rows(values, first + half, half), s);
        }
    }
    return values;
}

/* Transforming twice gives n times the coefficient at the opposite index. */
matrix interpolated(const ring *in, matrix values, uint32_t shift)
{
    size_t n = values.rows;
    matrix twice = matrix_reversed(evaluated(in, matrix_reversed(values), n, 1));
    matrix coefficients = matrix_zero(n, values.columns);
    uint32_t scale = mod_invert(in, (uint32_t)n);
    uint32_t step = mod_invert(in, shift);
    for (size_t i = 0; i < n; i++, scale = mod_multiply(in, scale, step)) {
        for (size_t column = 0; column < values.columns; column++) {
            *cell(coefficients, i, column) =
                mod_multiply(in, *cell(twice, (n - i) % n, column), scale);
        }
    }
    return coefficients;
}

matrix folded(const ring *in, matrix coefficients, number beta, unsigned log_arity)
{
    matrix result = matrix_zero(coefficients.rows >> log_arity, in->degree);
    for (size_t i = coefficients.rows; i--;) {
        size_t row = i >> log_arity;
        number_put(result, row,
                   number_horner(in, number_at(result, row), beta, number_at(coefficients, i)));
    }
    return result;
}
