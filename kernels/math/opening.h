/* The steps of the opening argument that work on one row, or on none. */
#ifndef WEFT_KERNELS_MATH_OPENING_H
#define WEFT_KERNELS_MATH_OPENING_H

#include "kernels/math/butterfly.h"

/* Fills one point's block of the constants. */
INLINE void point_prepare(const opening_arguments *opening, weft_tile constants, weft_tile zeta,
                          size_t point, int degree)
{
    size_t base = point * POINT_ROWS;
    ext z = ext_scale(ext_all(zeta, 0, degree), vec_all(point ? opening->step : ONE), degree);
    characteristic polynomial = ext_characteristic(z, degree);
    EACH_COEFFICIENT(k) {
        ext negated = ext_subtract(ext_of(vec_all(0)), polynomial.cofactor[k], degree);
        ext_store(constants, base + POINT_NUMERATOR + k, 0, negated, 1, degree);
        vec_store_some(tile_at(constants, base + POINT_DENOMINATOR, k), polynomial.tail[k], 1);
    }
    for (unsigned i = 0; i < opening->log_rows; i++) {
        z = ext_product(z, z, degree);
    }
    z = ext_scale(z, vec_all(opening->inverse_shift_n), degree);
    z.c[0] = field_subtract(z.c[0], vec_all(ONE));
    EACH_COEFFICIENT(k) {
        z.c[k] = opening->log_rows ? field_halve(z.c[k], opening->log_rows) : z.c[k];
    }
    ext_store(constants, base + POINT_FACTOR, 0, z, 1, degree);
}

/* x^degree down to x. */
INLINE ext descending_powers(vec x, int degree)
{
    ext powers = ext_of(x);
    powers.c[degree - 1] = x;
    UNROLL
    for (int k = degree - 2; k >= 0; k--) {
        powers.c[k] = field_multiply(powers.c[k + 1], x);
    }
    return powers;
}

/* The characteristic polynomial of a point, at x. */
INLINE vec weight_denominator(weft_tile constants, size_t point, ext powers, int degree)
{
    ext tail = ext_all(constants, point * POINT_ROWS + POINT_DENOMINATOR, degree);
    wide sum = wide_zero();
    UNROLL
    for (int k = 0; k < degree - 1; k++) {
        sum = wide_dot_step(sum, wide_scale(powers.c[k + 1], tail.c[k]), k, degree - 1);
    }
    return field_add(field_reduce(sum), field_add(powers.c[0], tail.c[degree - 1]));
}

/* The matrix that takes the descending powers of x, over that denominator, to x / (z - x). */
INLINE ext_matrix weight_numerator(weft_tile constants, size_t point, int degree)
{
    ext_matrix matrix = {{ext_of(vec_all(0))}};
    EACH_COEFFICIENT(k) {
        matrix.shifted[k] = ext_all(constants, point * POINT_ROWS + POINT_NUMERATOR + k, degree);
    }
    return matrix;
}

/* The claims about the columns from `column` on, at each of the points. */
INLINE void claims_finish(const weft_tile *tiles, size_t column, int degree)
{
    weft_tile products = tiles[0];
    size_t points = tiles[2].rows / products.rows;
    size_t count = products.rows - column;
    for (size_t point = 0; point < points; point++) {
        ext sum = ext_of(vec_all(0));
        for (size_t at = point * degree; at < products.columns; at += points * degree) {
            sum = ext_add(sum, ext_load(products, column, at, count, degree), degree);
        }
        sum =
            ext_product(sum, ext_all(tiles[1], point * POINT_ROWS + POINT_FACTOR, degree), degree);
        ext_store(tiles[2], point * products.rows + column, 0, sum, count, degree);
    }
}

/* A point's claims times their powers of alpha, for every `step`-th column from `first` on. */
INLINE ext claims_weigh(const opening_arguments *opening, weft_tile claims, weft_tile powers,
                        size_t point, size_t first, size_t step, int degree)
{
    ext sum = ext_of(vec_all(0));
    size_t offset = opening->first_claim;
    for (unsigned m = 0; m < opening->count; m++) {
        size_t columns = opening->matrices[m].columns;
        for (size_t c = first; point < opening->matrices[m].points && c < columns; c += step) {
            size_t row = offset + point * columns + c;
            ext term = ext_product(ext_load(claims, row, 0, columns - c, degree),
                                   ext_load(powers, row, 0, columns - c, degree), degree);
            sum = ext_add(sum, term, degree);
        }
        offset += columns * opening->matrices[m].points;
    }
    return sum;
}

/* Given each point's sum of alpha^k (y - p(x)), divides them by z - x and adds them. */
INLINE ext reduce_row(const opening_arguments *opening, const weft_tile *tiles, size_t row,
                      ext first, ext second, int degree)
{
    weft_tile weights = tiles[REDUCE_WEIGHTS];
    ext sum = ext_multiply(first, ext_load(weights, row, 0, LANES, degree), degree);
    if (weights.columns > (size_t)degree) {
        second = ext_multiply(second, ext_load(weights, row, degree, LANES, degree), degree);
        sum = ext_add(sum, second, degree);
    }
    return ext_scale(sum, domain_points(tiles[REDUCE_INVERSE], row, opening->shift), degree);
}

#endif
