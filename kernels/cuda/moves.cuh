/* The names of a variant's kernels, and the moves of tiles that several of them queue. */
#ifndef WEFT_KERNELS_CUDA_MOVES_CUH
#define WEFT_KERNELS_CUDA_MOVES_CUH

#include "kernels/cuda/threads.cuh"

extern "C" {
#include "kernels/names.h"
}

void VARIANT(copy_tile)(weft_tile to, weft_tile from, void *stream);

/* Takes a transform's source to `values`, bit-reversed and times `scale` unless that is 0. */
void VARIANT(load)(const weft_task *task, weft_tile values, uint64_t scale);

#endif
