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

INLINE vec64 limb_product(vec64 a, int times, vec64 b, bool wraps)
{
    return vec64_multiply(a << times / 2, wraps ? vec64_multiply(b, vec64_all(19)) : b);
}

PRODUCT loose fe_multiply(const fe *a, const fe *b)
{
    loose product;
    UNROLL
    for (int k = 0; k < LIMBS; k++) {
        vec64 sum = vec64_all(0);
        UNROLL
        for (int i = 0; i < LIMBS; i++) {
            int j = (k + LIMBS - i) % LIMBS;
            sum += limb_product(a->limbs[i], 1 + i % 2 * j % 2, b->limbs[j], i > k);
        }
        product.limbs[k] = sum;
    }
    return product;
}

PRODUCT loose fe_square(const fe *a)
{
    loose square;
    UNROLL
    for (int k = 0; k < LIMBS; k++) {
        vec64 sum = vec64_all(0);
        UNROLL
        for (int i = 0; i < LIMBS; i++) {
            int j = (k + LIMBS - i) % LIMBS;
            if (i <= j) {
                int times = (1 + i % 2 * j % 2) * (i < j ? 2 : 1);
                sum += limb_product(a->limbs[i], times, a->limbs[j], i > k);
            }
        }
        square.limbs[k] = sum;
    }
    return square;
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
