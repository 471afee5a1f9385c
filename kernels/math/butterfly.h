/* Twiddle tables, and the butterflies of the NTT and of FRI.
 *
 * A table has a factor's two words in each row. Row j of the forward table is the point of row 2j
 * of any bit-reversed domain, whose row 2j + 1 is its negative; the inverse table has the inverses.
 * Block j of any layer splits X^2m - t^2 into X^m - t and X^m + t, with t from row j. */
#ifndef WEFT_KERNELS_MATH_BUTTERFLY_H
#define WEFT_KERNELS_MATH_BUTTERFLY_H

#include "kernels/arguments.h"
#include "kernels/math/extension.h"

/* `count` rows, repeated to fill the lanes. */
INLINE factor table_load(weft_tile table, size_t row, size_t count)
{
    factor loaded = {vec_load_repeated(tile_at(table, row, 0), count),
                     vec_load_repeated(tile_at(table, row, 1), count)};
    return loaded;
}

INLINE void table_store(weft_tile table, size_t row, vec x)
{
    factor made = factor_of(x);
    vec_store(tile_at(table, row, 0), made.canonical);
    vec_store(tile_at(table, row, 1), made.quotient);
}

/* `start` times the step of each bit that is set in `index`. */
INLINE vec table_entry(const table_arguments *table, vec start, vec index)
{
    ROLLED
    for (unsigned bit = 0; bit < table->bits; bit++) {
        vec step = vec_select(index >> bit & 1, vec_all(table->steps[bit]), vec_all(ONE));
        start = field_multiply(start, step);
    }
    return start;
}

/* `shift` times the points of the rows from `row` on, or times their inverses. The table holds
 * canonical values, so `shift` must be a Montgomery form converted twice. */
INLINE vec domain_points(weft_tile table, size_t row, uint32_t shift)
{
    vec halves = vec_load_repeated(tile_at(table, row / 2, 0), (LANES + 1) / 2);
    vec other = halves;
    vec_zip(&halves, &other);
    vec odd = (vec_lane_numbers() + (uint32_t)row) & 1;
    return field_multiply(halves, vec_select(odd, vec_all(MODULUS - shift), vec_all(shift)));
}

/* (x + t y, x - t y), from and to [0, 2p). */
INLINE void butterfly_forward(vec *x, vec *y, factor twiddle, bool uniform)
{
    vec kept = field_lower(*x);
    vec turned =
        field_lower(uniform ? factor_apply_uniform(*y, twiddle) : factor_apply(*y, twiddle));
    *x = kept + turned;
    *y = kept - turned + MODULUS;
}

/* (x + y, (x - y) t). */
INLINE void butterfly_inverse(vec *x, vec *y, factor twiddle, bool uniform)
{
    vec difference = *x - *y + MODULUS;
    *x = field_add(*x, *y);
    *y = field_lower(uniform ? factor_apply_uniform(difference, twiddle)
                             : factor_apply(difference, twiddle));
}

/* Twice the fold of the values at a point and at its negative. */
INLINE ext fold_pair(ext even, ext odd, factor inverse_point, const ext_matrix *beta, int degree)
{
    EACH_COEFFICIENT(k) {
        butterfly_inverse(&even.c[k], &odd.c[k], inverse_point, false);
    }
    return ext_add(even, ext_apply(beta, odd, true, degree), degree);
}

#endif
