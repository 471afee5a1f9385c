/* Arithmetic in the prime field, on Montgomery forms in [0, p) unless a function says otherwise. */
#ifndef WEFT_KERNELS_MATH_FIELD_H
#define WEFT_KERNELS_MATH_FIELD_H

#include "constants.h"
#include "lanes.h"

#ifdef MERSENNE
/* Here an element is its own form, and p is its own inverse mod 2^32. */
#define MU MODULUS
#define MONTGOMERY(canonical) ((uint32_t)((canonical) % MODULUS))
#else
/* 1/p mod 2^32, since (p - 1)^2 is a multiple of 2^32. */
#define MU (2U - MODULUS)
#define MONTGOMERY(canonical) ((uint32_t)(((uint64_t)(canonical) << 32) % MODULUS))
#endif
#define ONE MONTGOMERY(1)

/* From [0, 2p). */
INLINE vec field_lower(vec x)
{
    return vec_min(x, x - MODULUS);
}

/* From [-p, p). */
INLINE vec field_raise(vec x)
{
    return vec_min(x, x + MODULUS);
}

INLINE vec field_add(vec a, vec b)
{
    return field_lower(a + b);
}
INLINE vec field_subtract(vec a, vec b)
{
    return field_raise(a - b);
}
INLINE vec field_negate(vec x)
{
    return field_subtract(vec_all(0), x);
}

/* A reduction divides by 2^32. That is right for Montgomery forms; in M31 it halves. */
INLINE vec field_restore(vec reduced)
{
#ifdef MERSENNE
    return field_add(reduced, reduced);
#else
    return reduced;
#endif
}

/* From a sum of products below p * 2^32. */
INLINE vec field_reduce(wide x)
{
    return field_restore(field_raise(wide_reduce(x, MODULUS, MU)));
}

INLINE vec field_multiply(vec a, vec b)
{
    return field_reduce(wide_multiply(a, b));
}
INLINE vec field_scale(vec a, uint32_t b)
{
    return field_reduce(wide_scale(a, vec_all(b)));
}
INLINE vec field_from_canonical(vec x)
{
    return field_scale(x, MONTGOMERY(ONE));
}
INLINE vec field_to_canonical(vec x)
{
    return field_scale(x, 1);
}

INLINE wide wide_zero(void)
{
    return wide_scale(vec_all(0), vec_all(0));
}

/* Adds two products to a sum, which stays below p * 2^32. */
INLINE wide wide_accumulate(wide sum, wide first, wide second)
{
    return wide_trim(wide_add(sum, wide_add(first, second)), MODULUS);
}

/* Adds product number `index` of `count`, trimming the sum only when it could overflow. */
INLINE wide wide_dot_step(wide sum, wide product, int index, int count)
{
    sum = index ? wide_add(sum, product) : product;
    return index > 1 && (index % 2 || index == count - 1) ? wide_trim(sum, MODULUS) : sum;
}

/* -x / 2^bits, in (-p, p): the low bits times (p - 1) / 2^bits, less the high ones. */
INLINE vec field_negated_shift(vec x, unsigned bits)
{
    return vec_times(x & ((1U << bits) - 1), (MODULUS - 1) >> bits) - (x >> bits);
}

INLINE vec field_halve(vec x, unsigned times)
{
    return field_raise(vec_all(0) - field_negated_shift(x, times));
}

/* Zero stays zero. */
SUBROUTINE vec field_invert(vec x)
{
    /* p - 2 is a short prefix, then TWO_ADICITY ones, which are taken three at a time. */
    vec seventh = field_multiply(field_multiply(x, x), x);
    seventh = field_multiply(field_multiply(seventh, seventh), x);
    vec power = x;
    ROLLED
    for (int bit = 29; bit >= 0; bit--) {
        power = field_multiply(power, power);
        if (bit >= TWO_ADICITY / 3 * 3 ? (MODULUS - 2) >> bit & 1 : bit % 3 == 0) {
            power = field_multiply(power, bit >= TWO_ADICITY / 3 * 3 ? x : seventh);
        }
    }
    return power;
}

/* A factor prepared for Shoup's multiplication, which takes any word to [0, 2p). */
typedef struct factor {
    vec canonical;
    vec quotient; /* canonical * 2^32 / p, rounded down */
} factor;

INLINE factor factor_of(vec x)
{
    factor made = {field_to_canonical(x), vec_times(x, 0U - MU)};
    return made;
}

INLINE vec factor_apply(vec x, factor by)
{
    return x * by.canonical - vec_times(wide_high(wide_multiply(x, by.quotient)), MODULUS);
}

/* The same, where all lanes have one factor. */
INLINE vec factor_apply_uniform(vec x, factor by)
{
    return x * by.canonical - vec_times(wide_high(wide_scale(x, by.quotient)), MODULUS);
}

/* Each lane's number. */
INLINE vec vec_lane_numbers(void)
{
    const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vec_load(numbers);
}

/* The sum of the lanes, in every lane. */
INLINE vec field_total(vec x)
{
    UNROLL
    for (int width = 1; width < LANES; width *= 2) {
        vec other = x;
        vec_unzip(&x, &other);
        x = field_add(x, other);
    }
    return x;
}

/* `chosen` where `bit` is 1, and `other` where it is 0. */
INLINE vec vec_select(vec bit, vec chosen, vec other)
{
    return other ^ ((chosen ^ other) & (vec_all(0) - bit));
}

#endif
