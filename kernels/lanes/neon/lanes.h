/* Four lanes of NEON. See ../common.h. */
#ifndef WEFT_LANES_H
#define WEFT_LANES_H

#include <arm_neon.h>

#include "kernels/lanes/common.h"

#define LANES 4
#define WAYS 2

typedef uint32x4_t vec;
typedef int32x4_t split;

typedef struct wide {
    uint64x2_t low, high; /* lanes 0 and 1, and lanes 2 and 3 */
} wide;

#define VEC_ROTATE_RIGHT(x, bits)                                                                  \
    ((bits) == 16 ? (vec)vrev32q_u16((uint16x8_t)(x))                                              \
                  : vsriq_n_u32(vshlq_n_u32(x, 32 - (bits)), x, bits))

INLINE vec vec_all(uint32_t word)
{
    return vdupq_n_u32(word);
}
INLINE vec vec_times(vec x, uint32_t constant)
{
    return x * constant;
}
INLINE vec vec_min(vec a, vec b)
{
    return vminq_u32(a, b);
}
INLINE vec vec_max(vec a, vec b)
{
    return vmaxq_u32(a, b);
}
INLINE vec vec_load(const uint32_t *words)
{
    return vld1q_u32(words);
}
INLINE void vec_store(uint32_t *words, vec x)
{
    vst1q_u32(words, x);
}

/* Arm cores notice runs of whole-line stores by themselves. */
INLINE void vec_stream(uint32_t *words, vec x)
{
    vec_store(words, x);
}
INLINE void stream_fence(void)
{
}

INLINE vec vec_load_some(const uint32_t *words, size_t count)
{
    if (count >= LANES) {
        return vec_load(words);
    }
    return (vec){count > 0 ? words[0] : 0, count > 1 ? words[1] : 0, count > 2 ? words[2] : 0, 0};
}

INLINE void vec_store_some(uint32_t *words, vec x, size_t count)
{
    if (count >= LANES) {
        vec_store(words, x);
        return;
    }
    for (size_t lane = 0; lane < count; lane++) {
        words[lane] = x[lane];
    }
}

INLINE vec vec_load_repeated(const uint32_t *words, size_t count)
{
    if (count == 2) {
        return vcombine_u32(vld1_u32(words), vld1_u32(words));
    }
    return count == 1 ? vld1q_dup_u32(words) : vec_load(words);
}

INLINE void vec_zip(vec *a, vec *b)
{
    uint32x4x2_t both = vzipq_u32(*a, *b);
    *a = both.val[0];
    *b = both.val[1];
}

INLINE void vec_unzip(vec *a, vec *b)
{
    uint32x4x2_t both = vuzpq_u32(*a, *b);
    *a = both.val[0];
    *b = both.val[1];
}

INLINE wide wide_multiply(vec a, vec b)
{
    return (wide){vmull_u32(vget_low_u32(a), vget_low_u32(b)), vmull_high_u32(a, b)};
}

INLINE wide wide_scale(vec a, vec b)
{
    return wide_multiply(a, b);
}
INLINE wide wide_scale_signed(vec a, vec b)
{
    return (wide){(uint64x2_t)vmull_s32(vget_low_s32((split)a), vget_low_s32((split)b)),
                  (uint64x2_t)vmull_high_s32((split)a, (split)b)};
}
INLINE wide wide_add(wide a, wide b)
{
    return (wide){a.low + b.low, a.high + b.high};
}
INLINE vec wide_high(wide x)
{
    return vuzp2q_u32((vec)x.low, (vec)x.high);
}

INLINE wide wide_trim(wide x, uint32_t p)
{
    vec high_p = {0, p, 0, p};
    return (wide){(uint64x2_t)vec_min((vec)x.low, (vec)x.low - high_p),
                  (uint64x2_t)vec_min((vec)x.high, (vec)x.high - high_p)};
}

INLINE vec wide_reduce(wide x, uint32_t p, uint32_t mu)
{
    vec quotient = vuzp1q_u32((vec)x.low, (vec)x.high) * mu;
    return wide_high((wide){vmlsl_n_u32(x.low, vget_low_u32(quotient), p),
                            vmlsl_high_n_u32(x.high, quotient, p)});
}

INLINE vec wide_excess(wide x, uint32_t p, uint32_t mu)
{
    return wide_high(wide_multiply(vuzp1q_u32((vec)x.low, (vec)x.high) * mu, vec_all(p)));
}

INLINE split split_of(vec x)
{
    return (split)x;
}

/* Both high halves come doubled, and the subtraction halves them again. */
INLINE split split_multiply(split a, split b, uint32_t p, uint32_t mu)
{
    split quotient = (split)((vec)a * ((vec)b * mu));
    return vhsubq_s32(vqdmulhq_s32(a, b), vqdmulhq_n_s32(quotient, (int32_t)p));
}

INLINE vec split_multiply_last(split a, split b, uint32_t p, uint32_t mu)
{
    return (vec)split_multiply(a, b, p, mu);
}

#endif
