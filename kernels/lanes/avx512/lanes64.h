/* Eight 64-bit lanes of AVX-512. See ../common64.h. */
#ifndef WEFT_LANES64_H
#define WEFT_LANES64_H

#include "kernels/lanes/common64.h"

#define LANES64 8

typedef doubled vec64;

#define VEC64_ROTATE_RIGHT(x, bits) ((vec64)_mm512_ror_epi64((__m512i)(x), bits))

#include "kernels/lanes/vector64.h"

INLINE vec64 vec64_multiply(vec64 a, vec64 b)
{
    return (vec64)multiply_even((vec)a, (vec)b);
}
INLINE vec64 vec64_lower(vec64 x, vec64 m)
{
    return (vec64)_mm512_min_epu64((__m512i)x, (__m512i)(x - m));
}
INLINE vec64 vec64_xor3(vec64 a, vec64 b, vec64 c)
{
    return (vec64)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0x96);
}
INLINE vec64 vec64_xor_and_not(vec64 a, vec64 b, vec64 c)
{
    return (vec64)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0xd2);
}

/* Three rounds that each interleave the first half of the rows with the second. */
INLINE void vec64_transpose(vec64 *rows)
{
    UNROLL
    for (int round = 0; round < 3; round++) {
        vec64 mixed[8];
        UNROLL
        for (size_t i = 0; i < 4; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            mixed[2 * i + 1] =
                __builtin_shufflevector(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        UNROLL
        for (int i = 0; i < 8; i++) {
            rows[i] = mixed[i];
        }
    }
}

#ifdef LANES_HAVE_IFMA
INLINE vec64 vec64_add_low52(vec64 sum, vec64 a, vec64 b)
{
    return (vec64)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}
INLINE vec64 vec64_add_high52(vec64 sum, vec64 a, vec64 b)
{
    return (vec64)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}
#endif

#endif
