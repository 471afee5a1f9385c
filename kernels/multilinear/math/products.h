/* Products in the extension that reduce as seldom as they can.
 *
 * Operands are in [0, p], as Stwo's are. A *raw* result still lacks field_restore. */
#ifndef WEFT_KERNELS_MULTILINEAR_MATH_PRODUCTS_H
#define WEFT_KERNELS_MULTILINEAR_MATH_PRODUCTS_H

#include "kernels/math/extension.h"

INLINE ext ext_zero(void)
{
    return ext_of(vec_all(0));
}

INLINE ext ext_restore(ext raw, int degree)
{
    EACH_COEFFICIENT(k) {
        raw.c[k] = field_restore(raw.c[k]);
    }
    return raw;
}

/* From [0, p] to [0, p). */
INLINE ext ext_lower(ext x, int degree)
{
    EACH_COEFFICIENT(k) {
        x.c[k] = field_lower(x.c[k]);
    }
    return x;
}

/* Adds product number `index` to a sum, which stays below 2p * 2^32. That holds four of them, and
 * after a trim two more. */
INLINE wide wide_dot_lazily(wide sum, wide product, int index)
{
    if (index >= 4 && index % 2 == 0) {
        sum = wide_trim(sum, MODULUS);
    }
    return index ? wide_add(sum, product) : product;
}

/* An element's coefficients before their reduction. The functions below take each step for all of
 * them before the next, so that neighbouring instructions do not wait for each other. */
typedef struct ext_wide {
    wide c[WEFT_MAX_EXTENSION];
} ext_wide;

INLINE ext_wide wide_zeros(void)
{
    ext_wide zeros = {{wide_zero()}};
    return zeros;
}

/* Adds x times the matrix's element to a sum of `earlier` products. */
INLINE void add_product(ext_wide *sum, int earlier, const ext_matrix *matrix, ext x, bool uniform,
                        int degree)
{
    EACH_COEFFICIENT(i) {
        EACH_COEFFICIENT(k) {
            vec entry = matrix->shifted[i].c[k];
            wide product = uniform ? wide_scale(x.c[i], entry) : wide_multiply(x.c[i], entry);
            sum->c[k] = wide_dot_lazily(sum->c[k], product, earlier + i);
        }
    }
}

/* From below 2p * 2^32, or if they are signed from within p * 2^32 of zero. */
INLINE ext raw_reduce(const ext_wide *sum, bool is_signed, int degree)
{
    ext high = ext_zero(), excess = ext_zero();
    EACH_COEFFICIENT(k) {
        excess.c[k] = wide_excess(sum->c[k], MODULUS, MU);
        high.c[k] = wide_high(sum->c[k]);
    }
    EACH_COEFFICIENT(k) {
        high.c[k] = is_signed ? field_raise(high.c[k]) : field_lower(high.c[k]);
    }
    return ext_subtract(high, excess, degree);
}

INLINE ext raw_apply(const ext_matrix *matrix, ext x, bool uniform, int degree)
{
    ext_wide sum = wide_zeros();
    add_product(&sum, 0, matrix, x, uniform, degree);
    return raw_reduce(&sum, false, degree);
}

INLINE ext raw_multiply(ext a, ext b, int degree)
{
    ext_matrix matrix = ext_matrix_of(b, degree);
    return raw_apply(&matrix, a, false, degree);
}

/* The two inputs of a gate, or of a gate in each lane. */
typedef struct ext_pair {
    ext left, right;
} ext_pair;

/* n0 d1 + n1 d0, the numerator of a sum of fractions. */
INLINE ext raw_cross(ext_pair numerators, ext_pair denominators, int degree)
{
    ext_wide sum = wide_zeros();
    ext_matrix matrix = ext_matrix_of(denominators.right, degree);
    add_product(&sum, 0, &matrix, numerators.left, false, degree);
    matrix = ext_matrix_of(denominators.left, degree);
    add_product(&sum, degree, &matrix, numerators.right, false, degree);
    return raw_reduce(&sum, false, degree);
}

/* The same for numerators in the base field. */
INLINE ext cross_base(ext_pair numerators, ext_pair denominators, int degree)
{
    vec left = field_restore(numerators.left.c[0]);
    vec right = field_restore(numerators.right.c[0]);
    ext sum = ext_zero();
    EACH_COEFFICIENT(k) {
        wide both = wide_add(wide_multiply(denominators.right.c[k], left),
                             wide_multiply(denominators.left.c[k], right));
        sum.c[k] = field_raise(wide_reduce(both, MODULUS, MU));
    }
    return sum;
}

/* An element that is the same in every lane, prepared to multiply by. Its entries are restored in
 * advance. For degree 4 they are also signed, so that four products with signed words fit. */
INLINE ext_matrix multiplier_of(ext by, int degree)
{
    ext_matrix matrix = ext_matrix_of(ext_restore(by, degree), degree);
    EACH_COEFFICIENT(i) {
        EACH_COEFFICIENT(k) {
            vec *entry = &matrix.shifted[i].c[k];
            *entry = degree == 4 ? field_lower(*entry + MODULUS / 2) - MODULUS / 2 : *entry;
        }
    }
    return matrix;
}

/* onto + x * by, where x is in [-p, p] and has only its first `terms` coefficients. */
INLINE ext add_multiple(ext onto, ext x, int terms, const ext_matrix *by, int degree)
{
    ext_wide sum = wide_zeros();
    EACH_COEFFICIENT(i) {
        EACH_COEFFICIENT(k) {
            vec entry = by->shifted[i].c[k];
            if (i < terms) {
                wide product = degree == 4 ? wide_scale_signed(x.c[i], entry)
                                           : wide_scale(field_raise(x.c[i]), entry);
                sum.c[k] = wide_dot_lazily(sum.c[k], product, i);
            }
        }
    }
    return ext_add(onto, raw_reduce(&sum, degree == 4, degree), degree);
}

/* low + challenge * (high - low) */
INLINE ext interpolate(ext low, ext high, int terms, const ext_matrix *challenge, int degree)
{
    EACH_COEFFICIENT(k) {
        high.c[k] -= low.c[k];
    }
    return add_multiple(low, high, terms, challenge, degree);
}

/* A long sum of 64-bit terms, with no reduction. It wraps around, and the sum of the terms' top
 * bits tells how often. */
#define TALLY_SHIFT 15
#define TALLY_CAPACITY (1U << (29 - TALLY_SHIFT))

typedef struct tally {
    wide wrapped;
    vec top;
} tally;

typedef struct ext_tally {
    tally c[WEFT_MAX_EXTENSION];
} ext_tally;

INLINE void tally_add(tally *sum, wide term)
{
    sum->wrapped = wide_add(sum->wrapped, term);
    sum->top += wide_high(term) >> TALLY_SHIFT;
}

INLINE void tally_add_product(ext_tally *sum, const ext_matrix *matrix, ext x, bool uniform,
                              int degree)
{
    ext_wide product = wide_zeros();
    add_product(&product, 0, matrix, x, uniform, degree);
    EACH_COEFFICIENT(k) {
        tally_add(&sum->c[k], product.c[k]);
    }
}

/* Of at most TALLY_CAPACITY sums of products. What the top bits leave is then below 2^29 * 2^32. */
INLINE ext tally_value(const ext_tally *sum, int degree)
{
    ext value = ext_zero();
    EACH_COEFFICIENT(k) {
        tally own = sum->c[k];
        vec rest = wide_high(own.wrapped) - (own.top << TALLY_SHIFT);
        vec top = field_scale(own.top, MONTGOMERY(1U << TALLY_SHIFT));
        value.c[k] = field_add(top, field_subtract(rest, wide_excess(own.wrapped, MODULUS, MU)));
    }
    return ext_restore(value, degree);
}

/* eq(y, bit) */
INLINE ext eq_of_bit(ext y, bool bit, int degree)
{
    return bit ? y : ext_subtract(ext_of(vec_all(ONE)), y, degree);
}

/* scale * eq(y, index), for y the coordinates `first` to `first + count` of a point. */
INLINE ext eq_at(ext scale, weft_tile point, size_t first, size_t count, size_t index, int degree)
{
    ROLLED
    for (size_t i = 0; i < count; i++) {
        ext y = ext_all(point, first + i, degree);
        scale = ext_product(scale, eq_of_bit(y, index >> (count - 1 - i) & 1, degree), degree);
    }
    return scale;
}

#endif
