/* Integers modulo a prime q below 2^49 as doubles, for the NTT on AVX2, whose integer products have
 * only 32 bits. See elements.h and ring.h.
 *
 * Between pack_entered and the last step, a pack has the bits of whole numbers of either sign. One
 * that is multiplied is below 4q in size, and a product below 3q/4. A fused multiply-add gives the
 * part of a product that rounding loses, so all is exact, given the default rounding to nearest.
 * No value is subnormal, so no instruction's time depends on one. */
#ifndef WEFT_KERNELS_ELEMENTS_REAL_RING_H
#define WEFT_KERNELS_ELEMENTS_REAL_RING_H

#include "kernels/elements/wide.h"

/* Adding this rounds a number below 2^51 in size to a whole one, which is then in the low bits. */
#define ROUNDER 0x1.8p52

typedef struct factor_table {
    uint32_t *words;
    size_t stride;
    size_t rows, columns;
    ring_modulus modulus;
} factor_table;

typedef struct factor {
    real64 value, ratio; /* the latter is the value over q */
    double modulus, reciprocal;
} factor;

INLINE factor_table table_of(weft_tile tile, const ring_modulus *modulus)
{
    return (factor_table){tile.words, tile.stride, tile.rows, tile.columns, *modulus};
}

INLINE double real_modulus(factor_table table)
{
    return (double)(int64_t)table.modulus.value;
}

INLINE factor table_load(factor_table table, size_t row, size_t count)
{
    const uint32_t *words = table.words + RING_REAL * table.stride + ELEMENT_WORDS * row;
    return (factor){(real64)vec64_load_repeated(words, count),
                    (real64)vec64_load_repeated(words + table.stride, count), real_modulus(table),
                    1 / real_modulus(table)};
}

INLINE factor constant_factor(factor_table table, uint64_t x)
{
    uint64_t quotient = 0 - x * table.modulus.inverse;
    double value = (double)(int64_t)(((__uint128_t)quotient * table.modulus.value + x) >> 64);
    double q = real_modulus(table);
    return (factor){real64_all(value), real64_all(value / q), q, 1 / q};
}

INLINE pack pack_entered(pack x)
{
    return (pack)((real64)(x + (pack)real64_all(ROUNDER)) - ROUNDER);
}

/* `whole` less the multiple of q that is nearest to x times `ratio`. */
INLINE real64 real_remainder(real64 whole, real64 x, real64 ratio, double modulus)
{
    real64 quotient = real64_fused(x, ratio, real64_all(ROUNDER)) - ROUNDER;
    return real64_fused(quotient, real64_all(-modulus), whole);
}

INLINE real64 real_turn(real64 x, factor by)
{
    real64 rounded = x * by.value;
    return real_remainder(rounded, x, by.ratio, by.modulus) + real64_fused(x, by.value, -rounded);
}

INLINE real64 real_lower(real64 x, double modulus, double reciprocal)
{
    return real_remainder(x, x, real64_all(reciprocal), modulus);
}

/* From a size below q. */
INLINE pack real_canonical(real64 x, double modulus)
{
    pack raised = (pack)(x + (ROUNDER + modulus)) - (pack)real64_all(ROUNDER);
    return vec64_lower(raised, pack_all((uint64_t)(int64_t)modulus));
}

INLINE pack pack_scaled(pack x, factor by)
{
    return real_canonical(real_turn((real64)x, by), by.modulus);
}

INLINE pack pack_finished(pack x, factor_table table)
{
    double q = real_modulus(table);
    return real_canonical(real_lower((real64)x, q, 1 / q), q);
}

INLINE pack modular_sum(pack x, pack y)
{
    return (pack)((real64)x + (real64)y);
}

INLINE pack modular_difference(pack x, pack y, factor by)
{
    (void)by;
    return (pack)((real64)x - (real64)y);
}

INLINE void bundle_lower(pack *x, const factor *by, int count)
{
    EACH_OF(i) {
        x[i] = (pack)real_lower((real64)x[i], by[i].modulus, by[i].reciprocal);
    }
}

/* Values are at most 2q in size between passes. */
INLINE void layer_forward(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)uniform;
    bundle_lower(x, by, lowered);
    EACH_OF(i) {
        pack turned = (pack)real_turn((real64)y[i], by[i]);
        y[i] = modular_difference(x[i], turned, by[i]);
        x[i] = modular_sum(x[i], turned);
    }
}

/* Here they are below 2q. */
INLINE void layer_inverse(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)uniform;
    EACH_OF(i) {
        pack difference = modular_difference(x[i], y[i], by[i]);
        x[i] = modular_sum(x[i], y[i]);
        y[i] = (pack)real_turn((real64)difference, by[i]);
    }
    bundle_lower(x, by, lowered);
}

#endif
