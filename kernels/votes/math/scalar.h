/* Integers modulo the order of the base point, L = 2^252 + c, one at a time. Words are low first.
 */
#ifndef WEFT_KERNELS_VOTES_MATH_SCALAR_H
#define WEFT_KERNELS_VOTES_MATH_SCALAR_H

#include "kernels/votes/math/columns.h"

__extension__ typedef unsigned __int128 double_word;

typedef struct scalar {
    uint64_t words[4];
} scalar;

/* The first two words are c. */
INLINE scalar scalar_order(void)
{
    scalar order = {{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, (uint64_t)1 << 60}};
    return order;
}

INLINE scalar scalar_load(const uint32_t *words)
{
    scalar loaded = {{load64(words), load64(words + 2), load64(words + 4), load64(words + 6)}};
    return loaded;
}

/* These two work modulo 2^256. */
INLINE scalar scalar_add(scalar a, scalar b)
{
    double_word carry = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        carry = (carry >> 64) + a.words[i] + b.words[i];
        a.words[i] = (uint64_t)carry;
    }
    return a;
}

INLINE scalar scalar_subtract(scalar a, scalar b)
{
    double_word carry = (double_word)1 << 64;
    UNROLL
    for (int i = 0; i < 4; i++) {
        carry = (carry >> 64) + a.words[i] + ~b.words[i];
        a.words[i] = (uint64_t)carry;
    }
    return a;
}

/* x - m, unless that is negative. Both are below 2^255. */
INLINE scalar scalar_lower(scalar x, scalar m)
{
    scalar less = scalar_subtract(x, m);
    uint64_t keep = 0 - (less.words[3] >> 63);
    UNROLL
    for (int i = 0; i < 4; i++) {
        x.words[i] = less.words[i] ^ ((less.words[i] ^ x.words[i]) & keep);
    }
    return x;
}

INLINE bool scalar_is_reduced(scalar x)
{
    return !(x.words[3] >> 63) && scalar_subtract(x, scalar_order()).words[3] >> 63;
}

/* Adds the product of `count` words and two words to a sum of `size` words, which must hold it. */
INLINE void add_product(uint64_t *sum, int size, const uint64_t *a, int count, const uint64_t *b)
{
    UNROLL
    for (int j = 0; j < 2; j++) {
        double_word carry = 0;
        UNROLL
        for (int i = 0; i + j < size; i++) {
            carry = (carry >> 64) + sum[i + j] + (i < count ? (double_word)a[i] * b[j] : 0);
            sum[i + j] = (uint64_t)carry;
        }
    }
}

/* Returns the low 252 bits of x, which has `size` words, and makes `next` the rest times c. That
 * has a word less, and x is their difference modulo L. */
INLINE scalar split_off(uint64_t *next, const uint64_t *x, int size)
{
    uint64_t high[5];
    UNROLL
    for (int i = 3; i < size; i++) {
        high[i - 3] = x[i] >> 60 | (i + 1 < size ? x[i + 1] << 4 : 0);
    }
    scalar order = scalar_order();
    add_product(next, size - 1, high, size - 3, order.words);
    scalar low = {{x[0], x[1], x[2], x[3] << 4 >> 4}};
    return low;
}

/* Of 512 bits. The products have 385, 258 and 131, so the sum lies between -2L and 2L. */
SUBROUTINE scalar scalar_reduce(const uint64_t *x)
{
    uint64_t first[7] = {0}, second[6] = {0};
    scalar third = {{0}}, order = scalar_order();
    scalar sum = split_off(first, x, 8);
    sum = scalar_subtract(sum, split_off(second, first, 7));
    sum = scalar_add(sum, split_off(third.words, second, 5));
    sum = scalar_subtract(sum, third);
    scalar twice = scalar_add(order, order);
    return scalar_lower(scalar_lower(scalar_add(sum, twice), twice), order);
}

/* A window of `bits` bits over the bit below it, as a digit from -2^(bits - 1) to 2^(bits - 1).
 * Returns its magnitude. The digits of all windows add up to a number whose top bit is a sign. */
INLINE vec64 booth_digit(vec64 *negative, vec64 window, int bits)
{
    *negative = 0 - (window >> bits & 1);
    return (((window ^ *negative) & (((uint64_t)1 << bits) - 1)) + 1) >> 1;
}

#endif
