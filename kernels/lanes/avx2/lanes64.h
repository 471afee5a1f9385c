/* Four 64-bit lanes of AVX2. See ../common64.h. */
#ifndef WEFT_LANES64_H
#define WEFT_LANES64_H

#include "kernels/lanes/common64.h"

#define LANES64 4

typedef doubled vec64;

#define VEC64_ROTATE_RIGHT(x, bits) (((x) >> (bits)) | ((x) << (64 - (bits))))

#include "kernels/lanes/logic64.h"
#include "kernels/lanes/vector64.h"

INLINE vec64 vec64_multiply(vec64 a, vec64 b)
{
    return (vec64)multiply_even((vec)a, (vec)b);
}
INLINE vec64 vec64_lower(vec64 x, vec64 m)
{
    vec64 less = x - m;
    return (vec64)_mm256_blendv_pd((__m256d)less, (__m256d)x, (__m256d)less);
}

INLINE void vec64_transpose(vec64 *rows)
{
    vec64 pairs[4];
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 4, 2, 6);
        pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 1, 5, 3, 7);
    }
    UNROLL
    for (int i = 0; i < 2; i++) {
        rows[i] = __builtin_shufflevector(pairs[i], pairs[i + 2], 0, 1, 4, 5);
        rows[i + 2] = __builtin_shufflevector(pairs[i], pairs[i + 2], 2, 3, 6, 7);
    }
}

#endif
