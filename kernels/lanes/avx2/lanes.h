/* Eight lanes of AVX2. See ../common.h. */
#ifndef WEFT_LANES_H
#define WEFT_LANES_H

#include <immintrin.h>

#include "kernels/lanes/common.h"

#define LANES 8
#define WAYS 1

typedef uint32_t vec __attribute__((vector_size(32)));

INLINE vec rotate_bytes(vec x, uint32_t order)
{
    vec picks = (vec){0, 1, 2, 3, 0, 1, 2, 3} * 0x04040404 + order;
    return (vec)_mm256_shuffle_epi8((__m256i)x, (__m256i)picks);
}

#define VEC_ROTATE_RIGHT(x, bits)                                                                  \
    ((bits) == 16  ? rotate_bytes(x, 0x01000302)                                                   \
     : (bits) == 8 ? rotate_bytes(x, 0x00030201)                                                   \
                   : ((x) >> (bits)) | ((x) << (32 - (bits))))

INLINE vec vec_min(vec a, vec b)
{
    return (vec)_mm256_min_epu32((__m256i)a, (__m256i)b);
}
INLINE vec vec_max(vec a, vec b)
{
    return (vec)_mm256_max_epu32((__m256i)a, (__m256i)b);
}
INLINE vec vec_load(const uint32_t *words)
{
    return (vec)_mm256_loadu_si256((const void *)words);
}
INLINE void vec_store(uint32_t *words, vec x)
{
    _mm256_storeu_si256((void *)words, (__m256i)x);
}
INLINE void vec_stream(uint32_t *words, vec x)
{
    _mm256_stream_si256((void *)words, (__m256i)x);
}

INLINE __m256i first_lanes(size_t count)
{
    return (__m256i)((vec){0, 1, 2, 3, 4, 5, 6, 7} < (uint32_t)count);
}

INLINE vec vec_load_some(const uint32_t *words, size_t count)
{
    return count >= LANES ? vec_load(words)
                          : (vec)_mm256_maskload_epi32((const int *)words, first_lanes(count));
}

INLINE void vec_store_some(uint32_t *words, vec x, size_t count)
{
    if (count >= LANES) {
        vec_store(words, x);
    } else {
        _mm256_maskstore_epi32((int *)words, first_lanes(count), (__m256i)x);
    }
}

INLINE vec vec_load_repeated(const uint32_t *words, size_t count)
{
    switch (count) {
    case 1:
        return (vec){0} + *words;
    case 2:
        return (vec)_mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)words));
    case 4:
        return (vec)_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)words));
    default:
        return vec_load(words);
    }
}

INLINE void vec_zip(vec *a, vec *b)
{
    __m256i low = _mm256_unpacklo_epi32((__m256i)*a, (__m256i)*b);
    __m256i high = _mm256_unpackhi_epi32((__m256i)*a, (__m256i)*b);
    *a = (vec)_mm256_permute2x128_si256(low, high, 0x20);
    *b = (vec)_mm256_permute2x128_si256(low, high, 0x31);
}

INLINE void vec_unzip(vec *a, vec *b)
{
    __m256 low = (__m256)_mm256_permute2x128_si256((__m256i)*a, (__m256i)*b, 0x20);
    __m256 high = (__m256)_mm256_permute2x128_si256((__m256i)*a, (__m256i)*b, 0x31);
    *a = (vec)_mm256_shuffle_ps(low, high, 0x88);
    *b = (vec)_mm256_shuffle_ps(low, high, 0xdd);
}

INLINE vec multiply_even(vec a, vec b)
{
    return (vec)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

INLINE vec multiply_even_signed(vec a, vec b)
{
    return (vec)_mm256_mul_epi32((__m256i)a, (__m256i)b);
}

INLINE vec odd_down(vec x)
{
    return (vec)_mm256_movehdup_ps((__m256)x);
}

INLINE vec join_high(vec even, vec odd)
{
    return (vec)_mm256_blend_epi32((__m256i)odd_down(even), (__m256i)odd, 0xaa);
}

#include "kernels/lanes/x86.h"

#endif
