/* Arithmetic modulo p = 2^255 - 19, a number to a lane. None of it hides its operands.
 *
 * Products take numbers of type fe, whose limbs pass their width by at most a hundredth. They give
 * loose numbers, with limbs below 2^59.1, which add and subtract without carries. fe_carry takes
 * limbs below 2^63 back to an fe. */
#ifndef WEFT_KERNELS_VOTES_MATH_FIELD_H
#define WEFT_KERNELS_VOTES_MATH_FIELD_H

#include "kernels/votes/math/columns.h"

/* So many vectors are raised to a power side by side, to hide the latency of a square. */
#ifdef LANES_HAVE_IFMA
#define LIMBS 5
#define POWER_WAYS 4
#else
#define LIMBS 10
#define POWER_WAYS (LANES64 > 1 ? 2 : 1)
#endif

#if LANES64 == 1
typedef uint32_t limb;
#else
typedef vec64 limb;
#endif

typedef struct fe {
    limb limbs[LIMBS];
} fe;

typedef struct loose {
    vec64 limbs[LIMBS];
} loose;

/* 256 bits, low word first. */
typedef struct packed {
    vec64 words[4];
} packed;

INLINE int limb_start(int i)
{
    return (255 * i + LIMBS - 1) / LIMBS;
}
INLINE int limb_bits(int i)
{
    return limb_start(i + 1) - limb_start(i);
}
INLINE uint64_t limb_mask(int i)
{
    return ((uint64_t)1 << limb_bits(i)) - 1;
}

#ifdef LANES_HAVE_IFMA
#include "kernels/votes/math/radix51.h"
#else
#include "kernels/votes/math/radix25.h"
#endif

INLINE loose loosen(fe x)
{
    loose widened;
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        widened.limbs[i] = x.limbs[i];
    }
    return widened;
}

INLINE loose loose_small(uint32_t value)
{
    loose small;
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        small.limbs[i] = vec64_all(i ? 0 : value);
    }
    return small;
}

INLINE loose loose_add(loose a, loose b)
{
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        a.limbs[i] += b.limbs[i];
    }
    return a;
}

/* Adds a multiple of p whose limbs are about 2^61 or 2^62. So `b` may be a sum of two products, or
 * the negation of one. */
INLINE loose loose_subtract(loose a, loose b)
{
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        a.limbs[i] += ((limb_mask(i) - (i ? 0 : 18)) << (61 - 255 / LIMBS)) - b.limbs[i];
    }
    return a;
}

INLINE loose loose_select(vec64 mask, loose chosen, loose other)
{
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        other.limbs[i] = vec64_select(mask, chosen.limbs[i], other.limbs[i]);
    }
    return other;
}

INLINE loose loose_negate_where(vec64 mask, loose x)
{
    return loose_select(mask, loose_subtract(loose_small(0), x), x);
}

/* For where a call costs nothing much. */
SUBROUTINE fe fe_product(const fe *a, const fe *b)
{
    return fe_carry(fe_multiply(a, b));
}

/* Leaves out bit 255. */
INLINE fe fe_unpack(const vec64 *words)
{
    fe x;
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        int word = limb_start(i) / 64, shift = limb_start(i) % 64;
        vec64 bits = words[word] >> shift;
        if (shift + limb_bits(i) > 64) {
            bits |= words[word + 1] << (64 - shift);
        }
        x.limbs[i] = (limb)(bits & limb_mask(i));
    }
    return x;
}

INLINE fe fe_constant(uint64_t first, uint64_t second, uint64_t third, uint64_t fourth)
{
    vec64 words[] = {vec64_all(first), vec64_all(second), vec64_all(third), vec64_all(fourth)};
    return fe_unpack(words);
}

/* The number below p. An fe is below 2p, and is p or more just when adding 19 reaches bit 255. */
SUBROUTINE packed fe_pack(const fe *x)
{
    vec64 carry = vec64_all(19);
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        carry = (carry + x->limbs[i]) >> limb_bits(i);
    }
    carry = (0 - carry) & 19;
    packed out = {{vec64_all(0), vec64_all(0), vec64_all(0), vec64_all(0)}};
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        int word = limb_start(i) / 64, shift = limb_start(i) % 64;
        carry += x->limbs[i];
        vec64 bits = carry & limb_mask(i);
        carry >>= limb_bits(i);
        out.words[word] |= bits << shift;
        if (shift + limb_bits(i) > 64) {
            out.words[word + 1] |= bits >> (64 - shift);
        }
    }
    return out;
}

SUBROUTINE packed loose_pack(const loose *x)
{
    fe tight = fe_carry(*x);
    return fe_pack(&tight);
}

/* A mask. */
INLINE vec64 loose_is_zero(loose x)
{
    packed bits = loose_pack(&x);
    return vec64_below(bits.words[0] | bits.words[1] | bits.words[2] | bits.words[3], vec64_all(1));
}

/* Shows the compiler what callers ensure. */
INLINE int ways_within_bounds(int ways)
{
    return ways < 1 ? 1 : ways > POWER_WAYS ? POWER_WAYS : ways;
}

/* out = x^(2^squarings) * factor, for each of `ways` vectors. The arrays may be the same. */
SUBROUTINE void raise_and_multiply(fe *out, const fe *x, int squarings, const fe *factor, int ways)
{
    fe powers[POWER_WAYS];
    ways = ways_within_bounds(ways);
    for (int way = 0; way < ways; way++) {
        powers[way] = x[way];
    }
    ROLLED
    for (int i = 0; i < squarings; i++) {
        ROLLED
        for (int way = 0; way < ways; way++) {
            powers[way] = fe_carry(fe_square(&powers[way]));
        }
    }
    for (int way = 0; way < ways; way++) {
        fe power = powers[way];
        out[way] = fe_product(&power, &factor[way]);
    }
}

/* out = x^((p - 5) / 8), whose exponent is 250 ones, a zero and a one. */
SUBROUTINE void fe_root_power(fe *out, const fe *x, int ways)
{
    fe five[POWER_WAYS], ten[POWER_WAYS], fifty[POWER_WAYS]; /* so many ones */
    raise_and_multiply(out, x, 1, x, ways);
    raise_and_multiply(out, out, 2, out, ways);
    raise_and_multiply(five, out, 1, x, ways);
    raise_and_multiply(ten, five, 5, five, ways);
    raise_and_multiply(out, ten, 10, ten, ways);
    raise_and_multiply(out, out, 20, out, ways);
    raise_and_multiply(fifty, out, 10, ten, ways);
    raise_and_multiply(out, fifty, 50, fifty, ways);
    raise_and_multiply(out, out, 100, out, ways);
    raise_and_multiply(out, out, 50, fifty, ways);
    raise_and_multiply(out, out, 2, x, ways);
}

/* p - 2 = 8 (p - 5) / 8 + 3. */
SUBROUTINE fe fe_invert(const fe *x)
{
    fe power, cube;
    fe_root_power(&power, x, 1);
    raise_and_multiply(&cube, x, 1, x, 1);
    raise_and_multiply(&power, &power, 3, &cube, 1);
    return power;
}

#endif
