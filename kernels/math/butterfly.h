/* Twiddle tables, and the butterflies of the NTT and of FRI.
 *
 * A table has a factor's two words in each row. Row j of the forward table is the point of row 2j
 * of any bit-reversed domain, whose row 2j + 1 is its negative; the inverse table has the inverses.
 * Block j of any layer splits X^2m - t^2 into X^m - t and X^m + t, with t from row j. */
#ifndef WEFT_KERNELS_MATH_BUTTERFLY_H
#define WEFT_KERNELS_MATH_BUTTERFLY_H

#include "kernels/arguments.h"
#include "kernels/math/bundle.h"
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

/* `uniform` promises one twiddle for all lanes. */

INLINE void bundle_lower(vec *x, int count)
{
    vec less[BUNDLE];
    EACH_OF(i) {
        less[i] = x[i] - MODULUS;
    }
    EACH_OF(i) {
        x[i] = vec_min(x[i], less[i]);
    }
}

/* From any words to [0, p). */
INLINE void bundle_turn(vec *x, const factor *by, bool uniform, int count)
{
    vec low[BUNDLE];
    wide products[BUNDLE];
    EACH_OF(i) {
        low[i] = x[i] * by[i].canonical;
        products[i] =
            uniform ? wide_scale(x[i], by[i].quotient) : wide_multiply(x[i], by[i].quotient);
    }
    EACH_OF(i) {
        x[i] = wide_high(products[i]);
    }
    EACH_OF(i) {
        x[i] = vec_times(x[i], MODULUS);
    }
    EACH_OF(i) {
        x[i] = low[i] - x[i];
    }
    bundle_lower(x, count);
}

/* (x + t y, x - t y), from and to [0, 2p). */
INLINE void bundle_forward(vec *x, vec *y, const factor *twiddles, bool uniform, int count)
{
    vec raised[BUNDLE];
    bundle_turn(y, twiddles, uniform, count);
    bundle_lower(x, count);
    EACH_OF(i) {
        raised[i] = x[i] + MODULUS;
    }
    EACH_OF(i) {
        x[i] += y[i];
        y[i] = raised[i] - y[i];
    }
}

/* (x + y, (x - y) t). */
INLINE void bundle_inverse(vec *x, vec *y, const factor *twiddles, bool uniform, int count)
{
    EACH_OF(i) {
        vec difference = x[i] - y[i] + MODULUS;
        x[i] += y[i];
        y[i] = difference;
    }
    bundle_lower(x, count);
    bundle_turn(y, twiddles, uniform, count);
}

INLINE void butterfly_forward(vec *x, vec *y, factor twiddle, bool uniform)
{
    bundle_forward(x, y, &twiddle, uniform, 1);
}

INLINE void butterfly_inverse(vec *x, vec *y, factor twiddle, bool uniform)
{
    bundle_inverse(x, y, &twiddle, uniform, 1);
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
