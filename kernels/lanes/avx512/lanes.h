/* Sixteen lanes of AVX-512. See ../common.h. */
#ifndef WEFT_LANES_H
#define WEFT_LANES_H

#include <immintrin.h>

#include "kernels/lanes/common.h"

#define LANES 16
#define WAYS 2

typedef uint32_t vec __attribute__((vector_size(64)));

#define VEC_ROTATE_RIGHT(x, bits) ((vec)_mm512_ror_epi32((__m512i)(x), bits))

INLINE vec vec_min(vec a, vec b)
{
    return (vec)_mm512_min_epu32((__m512i)a, (__m512i)b);
}
INLINE vec vec_max(vec a, vec b)
{
    return (vec)_mm512_max_epu32((__m512i)a, (__m512i)b);
}
INLINE vec vec_load(const uint32_t *words)
{
    return (vec)_mm512_loadu_si512(words);
}
INLINE void vec_store(uint32_t *words, vec x)
{
    _mm512_storeu_si512(words, (__m512i)x);
}
INLINE void vec_stream(uint32_t *words, vec x)
{
    _mm512_stream_si512((void *)words, (__m512i)x);
}

INLINE vec vec_load_some(const uint32_t *words, size_t count)
{
    return count >= LANES ? vec_load(words)
                          : (vec)_mm512_maskz_loadu_epi32((__mmask16)((1U << count) - 1), words);
}

INLINE void vec_store_some(uint32_t *words, vec x, size_t count)
{
    if (count >= LANES) {
        vec_store(words, x);
    } else {
        _mm512_mask_storeu_epi32(words, (__mmask16)((1U << count) - 1), (__m512i)x);
    }
}

INLINE vec vec_load_repeated(const uint32_t *words, size_t count)
{
    switch (count) {
    case 1:
        return (vec){0} + *words;
    case 2:
        return (vec)_mm512_broadcastq_epi64(_mm_loadl_epi64((const void *)words));
    case 4:
        return (vec)_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)words));
    case 8:
        return (vec)_mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)words));
    default:
        return vec_load(words);
    }
}

INLINE void permute_both(vec *a, vec *b, vec picks, uint32_t offset)
{
    vec first = (vec)_mm512_permutex2var_epi32((__m512i)*a, (__m512i)picks, (__m512i)*b);
    *b = (vec)_mm512_permutex2var_epi32((__m512i)*a, (__m512i)(picks + offset), (__m512i)*b);
    *a = first;
}

INLINE void vec_zip(vec *a, vec *b)
{
    permute_both(a, b, (vec){0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23}, 8);
}

INLINE void vec_unzip(vec *a, vec *b)
{
    permute_both(a, b, (vec){0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30}, 1);
}

INLINE vec multiply_even(vec a, vec b)
{
    return (vec)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

INLINE vec multiply_even_signed(vec a, vec b)
{
    return (vec)_mm512_mul_epi32((__m512i)a, (__m512i)b);
}

/* Shuffles, where shifts would compete with the multiplier for a port. */
INLINE vec odd_down(vec x)
{
    return (vec)_mm512_movehdup_ps((__m512)x);
}

INLINE vec join_high(vec even, vec odd)
{
    return (vec)_mm512_mask_movehdup_ps((__m512)odd, 0x5555, (__m512)even);
}

#include "kernels/lanes/x86.h"

#endif
