/* What arithmetic modulo a 64-bit prime needs beyond "lanes64.h". Nothing here branches on a lane.
 *
 *   vec64_zip, vec64_unzip, vec64_load_repeated, vec64_load_some, vec64_stream   as for vec
 *   vec64_max(a, b)
 *   vec64_add_below(x, a, b, y)        x + y where a < b, else x
 *   vec64_subtract_below(x, a, b, y)   likewise
 *   vec64_product(a, b), vec64_square(a)   all 128 bits
 *   vec64_rough_high(a, b)             the high half of that product, or up to 2 less
 *
 * AVX2 with FMA also has real64, as many doubles, with real64_all and real64_fused for a b + c. */
#ifndef WEFT_KERNELS_LANES_ARITHMETIC64_H
#define WEFT_KERNELS_LANES_ARITHMETIC64_H

#include "lanes64.h"

typedef struct vec128 {
    vec64 low, high;
} vec128;

#if LANES64 == 8
INLINE vec64 vec64_add_below(vec64 x, vec64 a, vec64 b, vec64 y)
{
    return (vec64)_mm512_mask_add_epi64((__m512i)x, _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b),
                                        (__m512i)x, (__m512i)y);
}
INLINE vec64 vec64_subtract_below(vec64 x, vec64 a, vec64 b, vec64 y)
{
    return (vec64)_mm512_mask_sub_epi64((__m512i)x, _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b),
                                        (__m512i)x, (__m512i)y);
}
INLINE vec64 vec64_max(vec64 a, vec64 b)
{
    return (vec64)_mm512_max_epu64((__m512i)a, (__m512i)b);
}
#else
INLINE vec64 vec64_add_below(vec64 x, vec64 a, vec64 b, vec64 y)
{
    return x + (y & vec64_below(a, b));
}
INLINE vec64 vec64_subtract_below(vec64 x, vec64 a, vec64 b, vec64 y)
{
    return x - (y & vec64_below(a, b));
}
INLINE vec64 vec64_max(vec64 a, vec64 b)
{
    return vec64_add_below(a, a, b, b - a);
}
#endif

#if LANES64 == 4 && defined(__FMA__)
typedef __m256d real64;

INLINE real64 real64_all(double x)
{
    return _mm256_set1_pd(x);
}
INLINE real64 real64_fused(real64 a, real64 b, real64 c)
{
    return _mm256_fmadd_pd(a, b, c);
}
#endif

#if LANES64 == 1
INLINE void vec64_zip(const vec64 *a, const vec64 *b)
{
    (void)a;
    (void)b;
}
INLINE void vec64_unzip(const vec64 *a, const vec64 *b)
{
    vec64_zip(a, b);
}
INLINE vec64 vec64_load_some(const uint32_t *words, size_t count)
{
    return count ? vec64_load(words) : 0;
}
INLINE vec64 vec64_load_repeated(const uint32_t *words, size_t count)
{
    return vec64_load_some(words, count);
}
INLINE void vec64_stream(uint32_t *words, vec64 x)
{
    vec64_store(words, x);
}

INLINE vec128 vec64_product(vec64 a, vec64 b)
{
    __uint128_t whole = (__uint128_t)a * b;
    vec128 product = {(vec64)whole, (vec64)(whole >> 64)};
    return product;
}
INLINE vec128 vec64_square(vec64 a)
{
    return vec64_product(a, a);
}
INLINE vec64 vec64_rough_high(vec64 a, vec64 b)
{
    return vec64_product(a, b).high;
}
#else
#if LANES64 == 8
#define ZIP_FIRST 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_SECOND 4, 12, 5, 13, 6, 14, 7, 15
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#elif LANES64 == 4
#define ZIP_FIRST 0, 4, 1, 5
#define ZIP_SECOND 2, 6, 3, 7
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#else
#define ZIP_FIRST 0, 2
#define ZIP_SECOND 1, 3
#define EVEN_LANES ZIP_FIRST
#define ODD_LANES ZIP_SECOND
#endif

INLINE void vec64_zip(vec64 *a, vec64 *b)
{
    vec64 first = __builtin_shufflevector(*a, *b, ZIP_FIRST);
    *b = __builtin_shufflevector(*a, *b, ZIP_SECOND);
    *a = first;
}
INLINE void vec64_unzip(vec64 *a, vec64 *b)
{
    vec64 first = __builtin_shufflevector(*a, *b, EVEN_LANES);
    *b = __builtin_shufflevector(*a, *b, ODD_LANES);
    *a = first;
}
INLINE vec64 vec64_load_some(const uint32_t *words, size_t count)
{
    return (vec64)vec_load_some(words, count < LANES64 ? 2 * count : LANES);
}
INLINE vec64 vec64_load_repeated(const uint32_t *words, size_t count)
{
    return (vec64)vec_load_repeated(words, 2 * count);
}
INLINE void vec64_stream(uint32_t *words, vec64 x)
{
    vec_stream(words, (vec)x);
}

INLINE vec128 vec64_product(vec64 a, vec64 b)
{
    vec64 low = vec64_multiply(a, b);
    vec64 first = vec64_multiply(a >> 32, b) + (low >> 32);
    vec64 second = vec64_multiply(a, b >> 32) + (first & UINT32_MAX);
    return (vec128){second << 32 | (low & UINT32_MAX),
                    vec64_multiply(a >> 32, b >> 32) + (first >> 32) + (second >> 32)};
}
INLINE vec128 vec64_square(vec64 a)
{
    vec64 low = vec64_multiply(a, a);
    vec64 middle = vec64_multiply(a >> 32, a);
    return (vec128){low + (middle << 33),
                    vec64_multiply(a >> 32, a >> 32) + ((middle + (low >> 33)) >> 31)};
}
INLINE vec64 vec64_rough_high(vec64 a, vec64 b)
{
    return vec64_multiply(a >> 32, b >> 32) + (vec64_multiply(a >> 32, b) >> 32) +
           (vec64_multiply(a, b >> 32) >> 32);
}
#endif

#endif
