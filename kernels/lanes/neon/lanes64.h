/* Two 64-bit lanes of NEON. See ../common64.h. */
#ifndef WEFT_LANES64_H
#define WEFT_LANES64_H

#include "kernels/lanes/common64.h"

#define LANES64 2

typedef uint64_t vec64 __attribute__((vector_size(16)));

#define VEC64_ROTATE_RIGHT(x, bits)                                                                \
    ((vec64)vsriq_n_u64(vshlq_n_u64((uint64x2_t)(x), 64 - (bits)), (uint64x2_t)(x), bits))

#include "kernels/lanes/logic64.h"
#include "kernels/lanes/vector64.h"

INLINE vec64 vec64_multiply(vec64 a, vec64 b)
{
    return (vec64)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}
INLINE vec64 vec64_lower(vec64 x, vec64 m)
{
    return x - (m & ~vec64_below(x, m));
}

INLINE void vec64_transpose(vec64 *rows)
{
    vec64 first = __builtin_shufflevector(rows[0], rows[1], 0, 2);
    rows[1] = __builtin_shufflevector(rows[0], rows[1], 1, 3);
    rows[0] = first;
}

#endif
