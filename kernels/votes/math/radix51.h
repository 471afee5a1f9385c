/* Products modulo 2^255 - 19 on five limbs of 51 bits, with IFMA. See field.h. */
#ifndef WEFT_KERNELS_VOTES_MATH_RADIX51_H
#define WEFT_KERNELS_VOTES_MATH_RADIX51_H

/* A product's high half starts at bit 52, so it counts twice in the next column. Column k + 5
 * counts 19 times in column k. */
INLINE loose fold_columns(const vec64 *columns)
{
    loose folded;
    UNROLL
    for (int k = 0; k < LIMBS; k++) {
        folded.limbs[k] = columns[k] + columns[k + LIMBS] * 19;
    }
    return folded;
}

INLINE loose fe_multiply(const fe *a, const fe *b)
{
    vec64 columns[2 * LIMBS];
    UNROLL
    for (int k = 0; k < 2 * LIMBS; k++) {
        vec64 sum = vec64_all(0);
        UNROLL
        for (int i = 0; i < LIMBS; i++) {
            if (i < k && k - 1 - i < LIMBS) {
                sum = vec64_add_high52(sum, a->limbs[i], b->limbs[k - 1 - i]);
            }
        }
        sum += sum;
        UNROLL
        for (int i = 0; i < LIMBS; i++) {
            if (i <= k && k - i < LIMBS) {
                sum = vec64_add_low52(sum, a->limbs[i], b->limbs[k - i]);
            }
        }
        columns[k] = sum;
    }
    return fold_columns(columns);
}

/* By Horner's rule over the halves that count four times, twice and once. */
INLINE loose fe_square(const fe *a)
{
    const vec64 *x = a->limbs;
    vec64 columns[2 * LIMBS];
    UNROLL
    for (int k = 0; k < 2 * LIMBS; k++) {
        vec64 sum = vec64_all(0);
        UNROLL
        for (int i = 0; i < LIMBS; i++) {
            if (2 * i < k - 1 && k - 1 - i < LIMBS) {
                sum = vec64_add_high52(sum, x[i], x[k - 1 - i]);
            }
        }
        sum += sum;
        UNROLL
        for (int i = 0; i < LIMBS; i++) {
            if (2 * i < k && k - i < LIMBS) {
                sum = vec64_add_low52(sum, x[i], x[k - i]);
            }
        }
        sum = k % 2 ? vec64_add_high52(sum, x[k / 2], x[k / 2]) : sum;
        sum += sum;
        columns[k] = k % 2 ? sum : vec64_add_low52(sum, x[k / 2], x[k / 2]);
    }
    return fold_columns(columns);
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
