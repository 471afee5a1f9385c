/* Goldilocks: p = 2^64 - 2^32 + 1, so 2^64 = EPSILON and 2^96 = -1. See elements.h.
 *
 * Buffers hold canonical values. In between, any 64 bits stand for their remainder. */
#ifndef WEFT_KERNELS_ELEMENTS_GOLDILOCKS_H
#define WEFT_KERNELS_ELEMENTS_GOLDILOCKS_H

#include "kernels/elements/wide.h"

#define EPSILON UINT64_C(0xffffffff)
#define ELEMENT_ONE 1

typedef weft_tile factor_table;
typedef pack factor;

INLINE pack goldilocks_canonical(pack x)
{
    return vec64_add_below(x, pack_all(~EPSILON), x, pack_all(EPSILON));
}

/* In these two, b is at most p. */
INLINE pack goldilocks_add(pack a, pack b)
{
    pack sum = a + b;
    return vec64_add_below(sum, sum, b, pack_all(EPSILON));
}
INLINE pack goldilocks_subtract(pack a, pack b)
{
    return vec64_subtract_below(a - b, a, b, pack_all(EPSILON));
}

/* x + 2^64 times the low half of `excess`. */
INLINE pack goldilocks_fold(pack x, pack excess)
{
    return goldilocks_add(x, vec64_multiply(excess, pack_all(EPSILON)));
}

INLINE pack goldilocks_reduce(vec128 x)
{
    return goldilocks_fold(goldilocks_subtract(x.low, x.high >> 32), x.high);
}

/* Canonical. */
INLINE pack pack_multiply(pack a, pack b)
{
    return goldilocks_canonical(goldilocks_reduce(vec64_product(a, b)));
}

/* No word is refused. */
INLINE pack pack_admitted(pack x, const vec *largest)
{
    (void)largest;
    return goldilocks_canonical(x);
}

INLINE factor_table table_of(weft_tile tile, const ring_modulus *modulus)
{
    (void)modulus;
    return tile;
}

INLINE factor table_load(factor_table table, size_t row, size_t count)
{
    return vec64_load_repeated(table.words + ELEMENT_WORDS * row, count);
}

INLINE void table_store(factor_table table, size_t row, pack x)
{
    pack_store(element_at(table, row, 0), x);
}

INLINE factor constant_factor(factor_table table, uint64_t x)
{
    (void)table;
    return pack_all(x);
}

INLINE pack pack_scaled(pack x, factor by)
{
    return pack_multiply(x, by);
}

INLINE pack pack_finished(pack x, factor_table table)
{
    (void)table;
    return goldilocks_canonical(x);
}

/* Multiplies up to BUNDLE pairs, a step at a time. */
INLINE void goldilocks_products(pack *x, const pack *by, int count)
{
    vec128 products[BUNDLE];
    EACH_OF(i) {
        products[i] = vec64_product(x[i], by[i]);
    }
    EACH_OF(i) {
        x[i] = goldilocks_reduce(products[i]);
    }
}

INLINE void layer_forward(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)uniform;
    (void)lowered;
    goldilocks_products(y, by, count);
    EACH_OF(i) {
        pack turned = goldilocks_canonical(y[i]);
        y[i] = goldilocks_subtract(x[i], turned);
        x[i] = goldilocks_add(x[i], turned);
    }
}

INLINE void layer_inverse(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)uniform;
    (void)lowered;
    EACH_OF(i) {
        pack other = goldilocks_canonical(y[i]);
        y[i] = goldilocks_subtract(x[i], other);
        x[i] = goldilocks_add(x[i], other);
    }
    goldilocks_products(y, by, count);
}

#endif
