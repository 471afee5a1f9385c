/* One 64-bit lane in plain C, for any CPU and for a CUDA thread. See ../common64.h. */
#ifndef WEFT_LANES64_H
#define WEFT_LANES64_H

#include "kernels/lanes/common64.h"

#define LANES64 1

typedef uint64_t vec64;

#define VEC64_ROTATE_RIGHT(x, bits) (((x) >> (bits)) | ((x) << (64 - (bits))))

#include "kernels/lanes/logic64.h"

INLINE vec64 vec64_all(uint64_t word)
{
    return word;
}
INLINE vec64 vec64_load(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}
INLINE void vec64_store(uint32_t *words, vec64 x)
{
    words[0] = (uint32_t)x;
    words[1] = (uint32_t)(x >> 32);
}
INLINE vec64 vec64_multiply(vec64 a, vec64 b)
{
    return (uint64_t)(uint32_t)a * (uint32_t)b;
}
INLINE vec64 vec64_below(vec64 a, vec64 b)
{
    return 0 - (vec64)(a < b);
}
INLINE vec64 vec64_lower(vec64 x, vec64 m)
{
    vec64 less = x - m;
    return less + (m & (0 - (less >> 63)));
}
INLINE void vec64_transpose(const vec64 *rows)
{
    (void)rows;
}

#endif
