/* What the CUDA files of one field share. */
#ifndef WEFT_KERNELS_CUDA_VARIANT_CUH
#define WEFT_KERNELS_CUDA_VARIANT_CUH

#include "kernels/cuda/moves.cuh"
#include "kernels/math/extension.h"

/* The instance of a kernel for an extension's degree, or for a hash. */
#define FOR_DEGREE(degree, name)                                                                   \
    ((degree) == WEFT_MIN_EXTENSION ? name<WEFT_MIN_EXTENSION> : name<LARGEST_DEGREE>)
#define FOR_HASH(hash, name)                                                                       \
    ((hash) == WEFT_BLAKE3         ? name<WEFT_BLAKE3>                                             \
     : (hash) == WEFT_KECCAK       ? name<WEFT_KECCAK>                                             \
     : (hash) == WEFT_POSEIDON2_16 ? name<WEFT_POSEIDON2_16>                                       \
                                   : name<WEFT_POSEIDON2_24>)

/* The sum over the lanes whose numbers differ only in the bits from `nearest` up to `end`. */
INLINE vec warp_total(vec x, unsigned nearest = 1, unsigned end = WARP)
{
    UNROLL
    for (unsigned apart = nearest; apart < end; apart *= 2) {
        x = field_add(x, __shfl_xor_sync(ALL_LANES, x, apart));
    }
    return x;
}

#endif
