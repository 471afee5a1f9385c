/* Finding a polynomial, and checking the range of its coefficients without a branch. */
#ifndef WEFT_KERNELS_RING_POLYNOMIALS_H
#define WEFT_KERNELS_RING_POLYNOMIALS_H

#include "kernels/elements/elements.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "kernels/ring/ring.h"
#ifdef __cplusplus
}
#endif

INLINE element *polynomial_at(weft_tile tile, size_t column, bool indirect)
{
    const uint32_t *words = tile_at(tile, 0, column);
    return (element *)(indirect ? (uintptr_t)((uint64_t)words[1] << 32 | words[0])
                                : (uintptr_t)words);
}

/* Loads coefficients, and keeps the largest in each lane. */
INLINE pack watched_load(const element *from, pack *largest)
{
    pack x = pack_load(from);
    *largest = vec64_max(*largest, x);
    return x;
}

/* 1 in the lanes that have seen no residue, else 0. */
INLINE pack out_of_range(pack largest, const ring_modulus *modulus)
{
    return vec64_below(pack_all(modulus->value - 1), largest) & 1;
}

#endif
