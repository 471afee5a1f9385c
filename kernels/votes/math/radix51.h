/* Products modulo 2^255 - 19 on five limbs of 51 bits, with IFMA. See field.h. */
#ifndef WEFT_KERNELS_VOTES_MATH_RADIX51_H
#define WEFT_KERNELS_VOTES_MATH_RADIX51_H

/* Products are added to their columns row by row, so that neighbouring instructions do not wait for
 * each other. */
typedef struct product_columns {
    vec64 sums[2 * LIMBS];
} product_columns;

INLINE void double_columns(product_columns *all)
{
    UNROLL
    for (int k = 0; k < 2 * LIMBS; k++) {
        all->sums[k] += all->sums[k];
    }
}

/* A high half starts at bit 52, so it counts twice in the next column. */
INLINE void add_high(product_columns *all, const fe *a, int i, const fe *b, int j)
{
    all->sums[i + j + 1] = vec64_add_high52(all->sums[i + j + 1], a->limbs[i], b->limbs[j]);
}

INLINE void add_low(product_columns *all, const fe *a, int i, const fe *b, int j)
{
    all->sums[i + j] = vec64_add_low52(all->sums[i + j], a->limbs[i], b->limbs[j]);
}

/* Column k + 5 counts 19 times in column k. The factor is hidden, or GCC would shift and add. */
INLINE loose fold_columns(const product_columns *all)
{
    uint64_t nineteen = 19;
    __asm__("" : "+r"(nineteen));
    loose folded;
    UNROLL
    for (int k = 0; k < LIMBS; k++) {
        folded.limbs[k] = all->sums[k] + all->sums[k + LIMBS] * nineteen;
    }
    return folded;
}

INLINE loose fe_multiply(const fe *a, const fe *b)
{
    product_columns all = {{{0}}};
    UNROLL
    for (int n = 0; n < LIMBS * LIMBS; n++) {
        add_high(&all, a, n / LIMBS, b, n % LIMBS);
    }
    double_columns(&all);
    UNROLL
    for (int n = 0; n < LIMBS * LIMBS; n++) {
        add_low(&all, a, LIMBS - 1 - n / LIMBS, b, n % LIMBS);
    }
    return fold_columns(&all);
}

/* By Horner's rule over the halves that count four times, twice and once. */
INLINE loose fe_square(const fe *a)
{
    product_columns all = {{{0}}};
    UNROLL
    for (int n = 0; n < LIMBS * LIMBS; n++) {
        if (n / LIMBS < n % LIMBS) {
            add_high(&all, a, n / LIMBS, a, n % LIMBS);
        }
    }
    double_columns(&all);
    UNROLL
    for (int n = 0; n < LIMBS * LIMBS; n++) {
        if (n / LIMBS < n % LIMBS) {
            add_low(&all, a, n / LIMBS, a, n % LIMBS);
        } else if (n / LIMBS == n % LIMBS) {
            add_high(&all, a, n / LIMBS, a, n % LIMBS);
        }
    }
    double_columns(&all);
    UNROLL
    for (int i = 0; i < LIMBS; i++) {
        add_low(&all, a, i, a, i);
    }
    return fold_columns(&all);
}

INLINE fe fe_carry(loose x)
{
    fe tight;
    tight.limbs[0] =
        vec64_add_low52(x.limbs[0] & limb_mask(0), x.limbs[LIMBS - 1] >> 51, vec64_all(19));
    UNROLL
    for (int i = 1; i < LIMBS; i++) {
        tight.limbs[i] = (x.limbs[i] & limb_mask(i)) + (x.limbs[i - 1] >> 51);
    }
    return tight;
}

#endif
