/* Arithmetic in the extensions. The degree is a constant wherever these are inlined. */
#ifndef WEFT_KERNELS_MATH_EXTENSION_H
#define WEFT_KERNELS_MATH_EXTENSION_H

#include "kernels/math/field.h"
#include "kernels/math/tile.h"
#include "weft/field.h"

/* Calls `function` with the degree as a constant last argument. */
#ifdef MERSENNE
#define LARGEST_DEGREE WEFT_MIN_EXTENSION
#define BY_DEGREE(degree, function, ...) ((void)(degree), function(__VA_ARGS__, LARGEST_DEGREE))
#else
#define LARGEST_DEGREE WEFT_MAX_EXTENSION
#define BY_DEGREE(degree, function, ...)                                                           \
    ((degree) == WEFT_MIN_EXTENSION ? function(__VA_ARGS__, WEFT_MIN_EXTENSION)                    \
                                    : function(__VA_ARGS__, LARGEST_DEGREE))
#endif

#define EACH_COEFFICIENT(k)                                                                        \
    UNROLL                                                                                         \
    for (int k = 0; k < degree; k++)

typedef struct ext {
    vec c[WEFT_MAX_EXTENSION];
} ext;

/* An element times each power of X: its multiplication matrix. */
typedef struct ext_matrix {
    ext shifted[WEFT_MAX_EXTENSION];
} ext_matrix;

INLINE ext ext_of(vec base)
{
    ext x = {{base}};
    return x;
}

/* Loads the first `count` lanes. */
INLINE ext ext_load(weft_tile tile, size_t row, size_t column, size_t count, int degree)
{
    ext x = ext_of(vec_all(0));
    EACH_COEFFICIENT(k) {
        x.c[k] = vec_load_some(tile_at(tile, row, column + k), count);
    }
    return x;
}

/* One row's element in every lane. */
INLINE ext ext_all(weft_tile tile, size_t row, int degree)
{
    ext x = ext_of(vec_all(0));
    EACH_COEFFICIENT(k) {
        x.c[k] = vec_all(*tile_at(tile, row, k));
    }
    return x;
}

INLINE void ext_store(weft_tile tile, size_t row, size_t column, ext x, size_t count, int degree)
{
    EACH_COEFFICIENT(k) {
        vec_store_some(tile_at(tile, row, column + k), x.c[k], count);
    }
}

INLINE ext ext_add(ext a, ext b, int degree)
{
    EACH_COEFFICIENT(k) {
        a.c[k] = field_add(a.c[k], b.c[k]);
    }
    return a;
}

INLINE ext ext_subtract(ext a, ext b, int degree)
{
    EACH_COEFFICIENT(k) {
        a.c[k] = field_subtract(a.c[k], b.c[k]);
    }
    return a;
}

INLINE ext ext_scale(ext a, vec b, int degree)
{
    EACH_COEFFICIENT(k) {
        a.c[k] = field_multiply(a.c[k], b);
    }
    return a;
}

INLINE vec times_small(vec x, uint32_t small)
{
    if (small > 3) {
        factor by = {vec_all(small), vec_all((uint32_t)(((uint64_t)small << 32) / MODULUS))};
        return field_lower(factor_apply_uniform(x, by));
    }
    vec twice = field_add(x, x);
    if (small == 3) {
        return field_add(twice, x);
    }
    return small == 2 ? twice : x;
}

#ifdef MERSENNE
#define OVERFLOW_5_SQUARE 0

/* The element times 1, i, u and iu. Its negated entries may be p, which products can take. */
INLINE ext_matrix ext_matrix_of(ext a, int degree)
{
    (void)degree;
    vec real = field_subtract(field_add(a.c[2], a.c[2]), a.c[3]);
    vec imaginary = field_add(field_add(a.c[3], a.c[3]), a.c[2]);
    ext_matrix matrix = {{a,
                          {{MODULUS - a.c[1], a.c[0], MODULUS - a.c[3], a.c[2]}},
                          {{real, imaginary, a.c[0], a.c[1]}},
                          {{MODULUS - imaginary, real, MODULUS - a.c[1], a.c[0]}}}};
    return matrix;
}
#else
INLINE ext ext_times_x(ext a, int degree)
{
    vec top = a.c[degree - 1];
    ext shifted = {{times_small(top, degree == 4 ? OVERFLOW_4 : OVERFLOW_5), a.c[0], a.c[1], a.c[2],
                    degree == 4 ? vec_all(0) : a.c[3]}};
    if (degree == 5 && OVERFLOW_5_SQUARE) {
        shifted.c[2] = field_subtract(shifted.c[2], top);
    }
    return shifted;
}

INLINE ext_matrix ext_matrix_of(ext a, int degree)
{
    ext_matrix matrix = {{a}};
    /* nvcc leaves three turns rolled, and the matrix in memory, unless the bound is a literal. */
    UNROLL
    for (int i = 1; i < WEFT_MAX_EXTENSION; i++) {
        if (i < degree) {
            matrix.shifted[i] = ext_times_x(matrix.shifted[i - 1], degree);
        }
    }
    return matrix;
}
#endif

/* `uniform` promises that the matrix is the same in every lane. */
INLINE ext ext_apply(const ext_matrix *matrix, ext x, bool uniform, int degree)
{
    ext product = x;
    EACH_COEFFICIENT(k) {
        wide sum = wide_zero();
        EACH_COEFFICIENT(i) {
            vec entry = matrix->shifted[i].c[k];
            wide term = uniform ? wide_scale(x.c[i], entry) : wide_multiply(x.c[i], entry);
            sum = wide_dot_step(sum, term, i, degree);
        }
        product.c[k] = field_reduce(sum);
    }
    return product;
}

INLINE ext ext_multiply(ext a, ext b, int degree)
{
    ext_matrix matrix = ext_matrix_of(b, degree);
    return ext_apply(&matrix, a, false, degree);
}

/* For code that is not hot enough to have a copy inlined, or a degree that is constant. */
SUBROUTINE ext ext_product(ext a, ext b, int degree)
{
    return BY_DEGREE(degree, ext_multiply, a, b);
}

/* The sum of the conjugates. Of the powers of X below the degree, only 1 and, modulo X^5 + X^2 - 1,
 * X^3 have one that is not zero. */
INLINE vec ext_trace(ext a, int degree)
{
    vec sum = times_small(a.c[0], (uint32_t)degree);
    return degree == 5 && OVERFLOW_5_SQUARE ? field_subtract(sum, times_small(a.c[3], 3)) : sum;
}

/* With d the degree, the characteristic polynomial of z is
 *     X^d + tail[0] X^(d-1) + ... + tail[d-1] = (X - z) (cofactor[0] X^(d-1) + ... +
 * cofactor[d-1]). Its coefficients lie in the base field, so dividing by X - z takes only
 * inversions there. */
typedef struct characteristic {
    vec tail[WEFT_MAX_EXTENSION];
    ext cofactor[WEFT_MAX_EXTENSION];
} characteristic;

/* -1/k, for k from 1 to 5: (j p - 1) / k for the j that makes it whole. */
INLINE uint32_t negated_reciprocal(uint64_t k)
{
    uint64_t multiple = MODULUS;
    while ((multiple - 1) % k) {
        multiple += MODULUS;
    }
    return MONTGOMERY((multiple - 1) / k);
}

/* Faddeev and LeVerrier's recurrence. */
INLINE characteristic ext_characteristic(ext z, int degree)
{
    characteristic found = {{vec_all(0)}, {ext_of(vec_all(ONE))}};
    EACH_COEFFICIENT(k) {
        ext next = k ? ext_product(found.cofactor[k], z, degree) : z;
        found.tail[k] = field_scale(ext_trace(next, degree), negated_reciprocal((uint64_t)k + 1));
        next.c[0] = field_add(next.c[0], found.tail[k]);
        if (k + 1 < degree) {
            found.cofactor[k + 1] = next;
        }
    }
    return found;
}

/* a b + c d */
INLINE vec field_dot(vec a, vec b, vec c, vec d)
{
    return field_reduce(wide_add(wide_multiply(a, b), wide_multiply(c, d)));
}

#ifndef MERSENNE
/* z(X) z(-X) is some b + c X^2, and that times b - c X^2 lies in the base field. */
INLINE ext quartic_adjugate(vec *norm, ext z)
{
    const vec *a = z.c;
    vec over_2 = times_small(a[2], OVERFLOW_4);
    vec over_3 = times_small(a[3], OVERFLOW_4);
    vec b =
        field_subtract(field_dot(a[0], a[0], a[2], over_2), field_multiply(a[1] + a[1], over_3));
    vec c = field_subtract(field_multiply(a[0] + a[0], a[2]), field_dot(a[1], a[1], a[3], over_3));
    vec less_b = vec_all(MODULUS) - b;
    vec less_c = vec_all(MODULUS) - c;
    *norm = field_dot(b, b, times_small(c, OVERFLOW_4), less_c);
    ext adjugate = {{field_dot(a[0], b, over_2, less_c), field_dot(a[1], less_b, over_3, c),
                     field_dot(a[2], b, a[0], less_c), field_dot(a[3], less_b, a[1], c)}};
    return adjugate;
}
#endif

/* Returns n such that 1/z = n / *norm. */
INLINE ext ext_adjugate(vec *norm, ext z, int degree)
{
#ifndef MERSENNE
    if (degree == 4) {
        return quartic_adjugate(norm, z);
    }
#endif
    characteristic polynomial = ext_characteristic(z, degree);
    *norm = field_negate(polynomial.tail[degree - 1]);
    return polynomial.cofactor[degree - 1];
}

/* Each lane's own power of `base`, for exponents below 2^bits. */
INLINE ext ext_power(ext base, vec exponent, unsigned bits, int degree)
{
    ext one = ext_of(vec_all(ONE));
    ext power = one;
    ROLLED
    for (unsigned bit = bits; bit-- > 0;) {
        ext step = one;
        EACH_COEFFICIENT(k) {
            step.c[k] = vec_select(exponent >> bit & 1, base.c[k], one.c[k]);
        }
        power = ext_product(ext_product(power, power, degree), step, degree);
    }
    return power;
}

#endif
