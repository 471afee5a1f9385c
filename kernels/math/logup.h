/* LogUp's fractions and constraints, on a vector of rows. */
#ifndef WEFT_KERNELS_MATH_LOGUP_H
#define WEFT_KERNELS_MATH_LOGUP_H

#include "kernels/logup.h"
#include "kernels/math/selectors.h"

#define LOGUP_WORDS_AHEAD 128

typedef struct logup_reader {
    const weft_tile *tiles;
    const uint32_t *code;
    size_t row;
} logup_reader;

INLINE vec logup_sum(logup_reader *self)
{
    const uint32_t *code = self->code;
    vec sum = vec_all(code[1]);
    self->code += 2 + 2 * (size_t)code[0];
    ROLLED
    for (code += 2; code < self->code; code += 2) {
        const uint32_t *words = tile_at(self->tiles[LOGUP_MATRICES + code[0] % LOGUP_SOURCES],
                                        self->row, code[0] / LOGUP_SOURCES);
#if LANES > 1
        __builtin_prefetch(words + LOGUP_WORDS_AHEAD);
#endif
        vec x = vec_load(words);
        sum = field_add(sum, code[1] == ONE ? x : field_scale(x, code[1]));
    }
    return sum;
}

INLINE ext logup_denominator(logup_reader *self, int degree)
{
    wide sums[WEFT_MAX_EXTENSION];
    EACH_COEFFICIENT(k) {
        sums[k] = wide_zero();
    }
    ROLLED
    for (uint32_t left = *self->code++; left; left--) {
        ext power = ext_all(self->tiles[LOGUP_BETA_POWERS], *self->code++, degree);
        vec x = logup_sum(self);
        EACH_COEFFICIENT(k) {
            sums[k] = wide_trim(wide_add(sums[k], wide_scale(x, power.c[k])), MODULUS);
        }
    }
    ext denominator = ext_all(self->tiles[LOGUP_ALPHA], 0, degree);
    EACH_COEFFICIENT(k) {
        denominator.c[k] = field_subtract(denominator.c[k], field_reduce(sums[k]));
    }
    return denominator;
}

typedef struct fraction {
    ext top, bottom;
    bool simple; /* the top lies in the base field */
} fraction;

INLINE ext fraction_times_top(const fraction *of, ext x, int degree)
{
    return of->simple ? ext_scale(x, of->top.c[0], degree) : ext_multiply(x, of->top, degree);
}

/* The sum of the next fraction's terms over their common denominator; or of exclusive ones, the
 * one whose flag is set, and else 0 / 1. */
INLINE fraction logup_fraction(logup_reader *self, int degree)
{
    fraction sum = {ext_of(vec_all(0)), ext_of(vec_all(ONE)), true};
    uint32_t terms = *self->code++;
    bool exclusive = *self->code++;
    ROLLED
    for (uint32_t term = 0; term < terms; term++) {
        ext denominator = logup_denominator(self, degree);
        vec count = logup_sum(self);
        if (exclusive) {
            vec flag = logup_sum(self);
            denominator.c[0] = field_subtract(denominator.c[0], vec_all(ONE));
            sum.bottom = ext_add(sum.bottom, ext_scale(denominator, flag, degree), degree);
            sum.top.c[0] = field_add(sum.top.c[0], field_multiply(count, flag));
        } else if (term == 0) {
            sum.top.c[0] = count;
            sum.bottom = denominator;
        } else {
            sum.top = ext_add(fraction_times_top(&sum, denominator, degree),
                              ext_scale(sum.bottom, count, degree), degree);
            sum.bottom = ext_multiply(sum.bottom, denominator, degree);
            sum.simple = false;
        }
    }
    return sum;
}

/* The next fraction is the result over *norm. */
INLINE ext logup_value(vec *norm, logup_reader *self, int degree)
{
    fraction own = logup_fraction(self, degree);
    return fraction_times_top(&own, ext_adjugate(norm, own.bottom, degree), degree);
}

/* The constraints so far, by Horner's rule, and the row's own total. */
typedef struct logup_tally {
    ext folded, total;
} logup_tally;

INLINE void logup_constrain(logup_tally *tally, logup_reader *self, const ext_matrix *weight,
                            size_t column, int degree)
{
    fraction own = logup_fraction(self, degree);
    ext value = ext_load(self->tiles[LOGUP_SUMS], self->row, column, LANES, degree);
    ext constraint = ext_subtract(ext_multiply(value, own.bottom, degree), own.top, degree);
    tally->folded = ext_add(ext_apply(weight, tally->folded, true, degree), constraint, degree);
    tally->total = ext_add(tally->total, value, degree);
}

/* Folds in the constraints on the running total, and adds the result to the quotient. */
INLINE void logup_finish(const weft_tile *tiles, uint32_t scale, const logup_tally *tally,
                         const ext_matrix *weight, const vec *selectors, ext next, size_t row,
                         int degree)
{
    ext before = ext_load(tiles[LOGUP_SUMS], row, 0, LANES, degree);
    ext after = ext_add(before, tally->total, degree);
    const ext constraints[] = {
        ext_scale(before, selectors[SELECTOR_FIRST], degree),
        ext_scale(ext_subtract(next, after, degree), selectors[SELECTOR_TRANSITION], degree),
        ext_scale(ext_subtract(ext_all(tiles[LOGUP_TOTAL], 0, degree), after, degree),
                  selectors[SELECTOR_LAST], degree),
    };
    ext folded = tally->folded;
    UNROLL
    for (int i = 0; i < 3; i++) {
        folded = ext_add(ext_apply(weight, folded, true, degree), constraints[i], degree);
    }
    folded = ext_scale(folded, vec_all(scale), degree);
    folded = ext_add(folded, ext_load(tiles[LOGUP_QUOTIENT], row, 0, LANES, degree), degree);
    ext_store(tiles[LOGUP_QUOTIENT], row, 0, folded, LANES, degree);
}

/* Among bit-reversed rows the even ones are the first half, and each has its successor at the same
 * place in the second. So Blelloch's scan adds halves: on the way up it leaves each pair's sum in
 * the second half, and goes on there; on the way down it finds the sum before each pair there. */
INLINE void scan_pairs(uint32_t *end, size_t half, size_t row, bool down)
{
    uint32_t *even = end - 2 * half + row;
    vec own = vec_load_some(even, half - row);
    vec other = vec_load_some(even + half, half - row);
    if (down) {
        vec_store_some(even, other, half - row);
    }
    vec_store_some(even + half, field_add(own, other), half - row);
}

#endif
