/* Integers modulo a prime q below 2^RING_BITS that is known only at run time. See elements.h.
 *
 * These are secrets: nothing here branches on a value, takes an address from it, or divides.
 *
 * Products are Shoup's. With 61 bits they land in [0, 4q), and values stay below 8q. With 50 or 49
 * they take IFMA and land in [0, 2q). IFMA reads only 52 bits, so a value is then the low 52 bits
 * of its lane, and nothing clears the others before the end. Those bits hold 4q or 8q; the latter
 * lets most butterflies go without bringing anything down. */
#ifndef WEFT_KERNELS_ELEMENTS_RING_H
#define WEFT_KERNELS_ELEMENTS_RING_H

#include "kernels/elements/wide.h"

#define RADIX_BITS (RING_BITS > 50 ? 64 : 52)
#define SHORT_BUTTERFLIES (PACK == 8)
#define LOW_52 ((UINT64_C(1) << 52) - 1)

/* How many products a sum takes before it must be reduced. */
#define SUM_TERMS 8

typedef struct factor_table {
    uint32_t *words;
    size_t stride;
    size_t rows, columns;
    ring_modulus modulus;
} factor_table;

typedef struct factor {
    pack value;    /* with IFMA, plus q */
    pack quotient; /* the value times 2^RADIX_BITS / q, rounded down */
    uint64_t modulus, unit;
} factor;

INLINE factor_table table_of(weft_tile tile, const ring_modulus *modulus)
{
    factor_table table = {tile.words, tile.stride, tile.rows, tile.columns, *modulus};
    return table;
}

INLINE factor table_load(factor_table table, size_t row, size_t count)
{
    size_t column = RADIX_BITS == 64 ? RING_FACTOR : RING_RAISED;
    const uint32_t *words = table.words + column * table.stride + ELEMENT_WORDS * row;
    factor loaded = {vec64_load_repeated(words, count),
                     vec64_load_repeated(words + table.stride, count), table.modulus.value,
                     table.modulus.unit};
    return loaded;
}

/* x is a Montgomery form: what is left of the factor times 2^64, after its quotient. */
INLINE factor modular_constant(const ring_modulus *modulus, uint64_t x)
{
    uint64_t quotient = 0 - x * modulus->inverse;
    uint64_t canonical = (uint64_t)(((__uint128_t)quotient * modulus->value + x) >> 64);
    factor made = {pack_all(canonical + (RADIX_BITS == 64 ? 0 : modulus->value)),
                   pack_all(quotient >> (64 - RADIX_BITS)), modulus->value, modulus->unit};
    return made;
}

INLINE factor constant_factor(factor_table table, uint64_t x)
{
    return modular_constant(&table.modulus, x);
}

#if RADIX_BITS == 64
/* Products are below this many times q. */
#define PRODUCT_BOUND 4
#define HAS_ROOM false

INLINE void modular_turn(pack *x, const factor *by, int count)
{
    pack quotients[BUNDLE];
    EACH_OF(i) {
        quotients[i] = vec64_rough_high(x[i], by[i].quotient);
    }
    EACH_OF(i) {
        x[i] = x[i] * by[i].value - quotients[i] * by[i].modulus;
    }
}

/* (x + t y, x - t y), which exceed x by less than a product's bound. */
INLINE void modular_butterflies(pack *x, pack *y, const factor *by, int count)
{
    modular_turn(y, by, count);
    EACH_OF(i) {
        pack raised = x[i] + PRODUCT_BOUND * by[i].modulus;
        x[i] += y[i];
        y[i] = raised - y[i];
    }
}

/* From any value to one as small as a product. */
INLINE pack modular_lower(pack x, uint64_t modulus, uint64_t unit)
{
    (void)unit;
    return vec64_lower(x, pack_all(4 * modulus));
}

/* From a product. */
INLINE pack modular_canonical(pack x, uint64_t modulus)
{
    return vec64_lower(vec64_lower(x, pack_all(2 * modulus)), pack_all(modulus));
}

/* Of canonical values. */
INLINE vec128 sum_add(vec128 sum, pack a, pack b)
{
    vec128 product = vec64_product(a, b);
    sum.low += product.low;
    sum.high = vec64_add_below(sum.high + product.high, sum.low, product.low, pack_all(1));
    return sum;
}

/* The sum over 2^RADIX_BITS, as a value below 4q; below 2q if it has at most two terms. */
INLINE pack sum_reduce(vec128 sum, const ring_modulus *modulus)
{
    pack q = pack_all(modulus->value);
    return sum.high + q - vec64_product(sum.low * modulus->inverse, q).high;
}
#else
#define PRODUCT_BOUND 2
#define HAS_ROOM (RING_BITS < 50)

/* Adds products to the sums, and destroys x. IFMA can only add to a register, and copies cost as
 * much as it does. So the quotient is added to x itself, and the q in the factor makes up for it.
 */
INLINE void modular_add_turned(pack *sums, pack *x, const factor *by, int count)
{
    EACH_OF(i) {
        sums[i] = vec64_add_low52(sums[i], x[i], by[i].value);
        x[i] = vec64_add_high52(x[i], x[i], by[i].quotient);
    }
    EACH_OF(i) {
        sums[i] = vec64_add_low52(sums[i], x[i], pack_all(0 - by[i].modulus));
    }
}

INLINE void modular_turn(pack *x, const factor *by, int count)
{
    pack given[BUNDLE];
    EACH_OF(i) {
        given[i] = x[i];
        x[i] = pack_all(0);
    }
    modular_add_turned(x, given, by, count);
}

INLINE void modular_butterflies(pack *x, pack *y, const factor *by, int count)
{
    pack sums[BUNDLE];
    EACH_OF(i) {
        sums[i] = x[i] + x[i] + PRODUCT_BOUND * by[i].modulus;
    }
    modular_add_turned(x, y, by, count);
    EACH_OF(i) {
        y[i] = sums[i] - x[i];
    }
}

/* A product with 1. */
INLINE pack modular_lower(pack x, uint64_t modulus, uint64_t unit)
{
    pack quotient = vec64_add_high52(pack_all(0), x, pack_all(unit));
    return vec64_add_low52(x, quotient, pack_all(0 - modulus));
}

INLINE pack modular_canonical(pack x, uint64_t modulus)
{
    return vec64_lower(x & LOW_52, pack_all(modulus));
}

/* Here the halves have 52 bits, and carry nothing until the end. */
INLINE vec128 sum_add(vec128 sum, pack a, pack b)
{
    return (vec128){vec64_add_low52(sum.low, a, b), vec64_add_high52(sum.high, a, b)};
}

INLINE pack sum_reduce(vec128 sum, const ring_modulus *modulus)
{
    pack q = pack_all(modulus->value);
    pack multiple = vec64_add_low52(pack_all(0), sum.low, pack_all(modulus->inverse));
    return sum.high + (sum.low >> 52) + q - vec64_add_high52(pack_all(0), multiple, q);
}
#endif

INLINE pack pack_scaled(pack x, factor by)
{
    modular_turn(&x, &by, 1);
    return modular_canonical(x, by.modulus);
}

INLINE pack pack_finished(pack x, factor_table table)
{
    uint64_t q = table.modulus.value;
    return modular_canonical(modular_lower(x, q, table.modulus.unit), q);
}

/* With room, each layer adds 2q to the bound: below 6q between passes, and never 8q. */
INLINE void layer_forward(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)uniform;
    EACH_OF(i) {
        if (i < lowered || !HAS_ROOM) {
            x[i] = modular_lower(x[i], by[i].modulus, by[i].unit);
        }
    }
    modular_butterflies(x, y, by, count);
}

INLINE pack modular_sum(pack x, pack y)
{
    return x + y;
}

/* Of two values between the inverse's layers. */
INLINE pack modular_difference(pack x, pack y, factor by)
{
    return x + (HAS_ROOM ? 2 : 1) * PRODUCT_BOUND * by.modulus - y;
}

/* With room, values are below 4q, and below 2q after a layer that is lowered. */
INLINE void layer_inverse(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)uniform;
    EACH_OF(i) {
        pack difference = modular_difference(x[i], y[i], by[i]);
        x[i] += y[i];
        y[i] = difference;
    }
    modular_turn(y, by, count);
    EACH_OF(i) {
        if (i < lowered || !HAS_ROOM) {
            x[i] = modular_lower(x[i], by[i].modulus, by[i].unit);
        }
    }
}

#endif
