/* What the family's CUDA files share. */
#ifndef WEFT_KERNELS_VOTES_CUDA_VARIANT_CUH
#define WEFT_KERNELS_VOTES_CUDA_VARIANT_CUH

#include "kernels/cuda/threads.cuh"

extern "C" {
#include "kernels/votes/kernels.h"
}

#endif
