/* Adding up what the threads of a grid have found. */
#ifndef WEFT_KERNELS_MULTILINEAR_CUDA_SUMS_CUH
#define WEFT_KERNELS_MULTILINEAR_CUDA_SUMS_CUH

#include "kernels/cuda/variant.cuh"

extern "C" {
#include "kernels/multilinear/kernels.h"
}
#include "kernels/multilinear/math/tables.h"

/* Whole warps, for up to this many threads. */
static inline unsigned block_for(size_t threads)
{
    return size_min(BLOCK_THREADS, divide_up(threads, WARP) * WARP);
}

/* Every thread of the block calls it, and one stores the sum. */
INLINE void store_block_total(weft_tile out, size_t row, ext x, int degree)
{
    __shared__ uint32_t totals[BLOCK_THREADS / WARP][WEFT_MAX_EXTENSION];
    EACH_COEFFICIENT(k) {
        vec_store_some(&totals[threadIdx.x / WARP][k], warp_total(x.c[k]), threadIdx.x % WARP == 0);
    }
    __syncthreads();
    if (threadIdx.x < (unsigned)degree) {
        vec sum = 0;
        for (unsigned warp = 0; warp < blockDim.x / WARP; warp++) {
            sum = field_add(sum, totals[warp][threadIdx.x]);
        }
        *tile_at(out, row, threadIdx.x) = sum;
    }
    __syncthreads();
}

/* Where each of a grid's blocks leaves its rows of `out`. */
static inline weft_tile block_sums(const weft_task *task, weft_tile out, size_t blocks)
{
    size_t rows = blocks * out.rows;
    return blocks > 1 ? weft_tile{static_cast<uint32_t *>(task->scratch), rows, rows, out.columns}
                      : out;
}

/* Does nothing if the two are the same. */
void VARIANT(add_parts)(weft_tile out, weft_tile parts, void *stream);

#endif
