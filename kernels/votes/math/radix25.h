/* Products modulo 2^255 - 19 on ten limbs of 26 and 25 bits in turn. See field.h.
 *
 * Two odd limbs together start a bit above their column, so their product counts twice. Column
 * k + 10 counts 19 times in column k. 19 times a limb fits 32 bits. */
#ifndef WEFT_KERNELS_VOTES_MATH_RADIX25_H
#define WEFT_KERNELS_VOTES_MATH_RADIX25_H

/* A GPU keeps the operands in registers. A CPU has too few to gain from that. */
#ifdef __CUDACC__
#define PRODUCT INLINE
#else
#define PRODUCT SUBROUTINE
#endif

/* Between rows. It keeps the ten sums in registers and the factors in memory, which GCC would not.
 */
INLINE void end_row(loose *sums)
{
#if defined(__AVX2__) && LANES64 > 1
    UNROLL
    for (int k = 0; k < LIMBS; k++) {
        __asm__ volatile("" : "+v"(sums->limbs[k])::"memory");
    }
#endif
    (void)sums;
}

/* With `square`, `a` is `b`, and each product of two different limbs is taken once, doubled. */
INLINE loose multiply_rows(const fe *a, const fe *b, bool square)
{
    fe wrapped;
    UNROLL
    for (int j = square ? LIMBS / 2 : 1; j < LIMBS; j++) {
        wrapped.limbs[j] = (limb)vec64_multiply(b->limbs[j], vec64_all(19));
    }
    loose sums;
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        limb once = a->limbs[i], twice = once + once;
        UNROLL
        for (int j = square ? i : 0; j < LIMBS; j++) {
            int doublings = (i % 2 && j % 2) + (square && j > i), k = (i + j) % LIMBS;
            vec64 product = vec64_multiply(doublings > 1 ? twice + twice
                                           : doublings   ? twice
                                                         : once,
                                           i + j < LIMBS ? b->limbs[j] : wrapped.limbs[j]);
            sums.limbs[k] = i ? sums.limbs[k] + product : product;
        }
        end_row(&sums);
    }
    return sums;
}

PRODUCT loose fe_multiply(const fe *a, const fe *b)
{
    return multiply_rows(a, b, false);
}

PRODUCT loose fe_square(const fe *a)
{
    return multiply_rows(a, a, true);
}

/* Two chains side by side, from limbs 0 and 5, that each end a step into the other's start. */
INLINE fe fe_carry(loose x)
{
    UNROLL
    for (int step = 0; step < LIMBS + 2; step++) {
        int i = (step / 2 + step % 2 * LIMBS / 2) % LIMBS;
        vec64 carry = x.limbs[i] >> limb_bits(i);
        x.limbs[i] &= limb_mask(i);
        x.limbs[(i + 1) % LIMBS] += i == LIMBS - 1 ? carry + (carry << 1) + (carry << 4) : carry;
    }
    fe tight;
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        tight.limbs[i] = (limb)x.limbs[i];
    }
    return tight;
}

#endif
