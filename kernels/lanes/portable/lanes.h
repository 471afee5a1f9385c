/* One lane in plain C, for any CPU and for a CUDA thread. See ../common.h. */
#ifndef WEFT_LANES_H
#define WEFT_LANES_H

#include "kernels/lanes/common.h"

#define LANES 1
#define WAYS 1

typedef uint32_t vec;
typedef uint64_t wide;
typedef int32_t split;

#ifdef __CUDACC__
#define VEC_ROTATE_RIGHT(x, bits) __funnelshift_r(x, x, bits)
#else
#define VEC_ROTATE_RIGHT(x, bits) (((x) >> (bits)) | ((x) << (32 - (bits))))
#endif

INLINE vec vec_all(uint32_t word)
{
    return word;
}
INLINE vec vec_times(vec x, uint32_t constant)
{
    return x * constant;
}
INLINE vec vec_min(vec a, vec b)
{
    return a < b ? a : b;
}
INLINE vec vec_max(vec a, vec b)
{
    return a > b ? a : b;
}
INLINE vec vec_load(const uint32_t *words)
{
    return *words;
}
INLINE void vec_store(uint32_t *words, vec x)
{
    *words = x;
}
INLINE vec vec_load_some(const uint32_t *words, size_t count)
{
    return count ? *words : 0;
}

INLINE void vec_store_some(uint32_t *words, vec x, size_t count)
{
    if (count) {
        *words = x;
    }
}

INLINE vec vec_load_repeated(const uint32_t *words, size_t count)
{
    return vec_load_some(words, count);
}

INLINE void vec_stream(uint32_t *words, vec x)
{
    *words = x;
}
INLINE void stream_fence(void)
{
}

/* With one lane each, two vectors are already interleaved. */
INLINE void vec_zip(const vec *a, const vec *b)
{
    (void)a;
    (void)b;
}

INLINE void vec_unzip(const vec *a, const vec *b)
{
    vec_zip(a, b);
}

INLINE wide wide_multiply(vec a, vec b)
{
    return (wide)a * b;
}
INLINE wide wide_scale(vec a, vec b)
{
    return wide_multiply(a, b);
}
INLINE vec wide_high(wide x)
{
    return (vec)(x >> 32);
}
INLINE wide wide_add(wide a, wide b)
{
    return a + b;
}

INLINE wide wide_trim(wide x, uint32_t p)
{
    vec high = wide_high(x);
    return (wide)vec_min(high, high - p) << 32 | (vec)x;
}

INLINE vec wide_reduce(wide x, uint32_t p, uint32_t mu)
{
    return wide_high(x + wide_multiply((vec)x * (0U - mu), p)) - p;
}

INLINE vec wide_excess(wide x, uint32_t p, uint32_t mu)
{
    return wide_high(wide_multiply((vec)x * mu, p));
}

INLINE split split_of(vec x)
{
    return (split)x;
}

/* A shift by nothing hides from nvcc's front end where a word came from. It would otherwise widen
 * signed products to 64 bits, which triples their instructions. */
INLINE split split_opaque(uint32_t word)
{
#ifdef __CUDACC__
    word = __funnelshift_r(word, 0, 0);
#endif
    return (split)word;
}

INLINE wide wide_scale_signed(vec a, vec b)
{
    return (wide)((int64_t)split_opaque(a) * split_opaque(b));
}

INLINE split split_multiply(split a, split b, uint32_t p, uint32_t mu)
{
    int64_t product = (int64_t)a * b;
    int32_t quotient = split_opaque((uint32_t)product * mu);
    return split_opaque((uint32_t)((product + (int64_t)quotient * -(int32_t)p) >> 32));
}

INLINE vec split_multiply_last(split a, split b, uint32_t p, uint32_t mu)
{
    return (vec)split_multiply(a, b, p, mu);
}

#endif
