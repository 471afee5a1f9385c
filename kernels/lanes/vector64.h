/* The part of "lanes64.h" that is the same for every ISA with vectors. */
#ifndef WEFT_KERNELS_LANES_VECTOR64_H
#define WEFT_KERNELS_LANES_VECTOR64_H

INLINE vec64 vec64_all(uint64_t word)
{
    return (vec64){0} + word;
}
INLINE vec64 vec64_load(const uint32_t *words)
{
    return (vec64)vec_load(words);
}
INLINE void vec64_store(uint32_t *words, vec64 x)
{
    vec_store(words, (vec)x);
}
INLINE vec64 vec64_below(vec64 a, vec64 b)
{
    return (vec64)(a < b);
}

#endif
