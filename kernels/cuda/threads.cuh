/* Threads, tiles and arguments, for the CUDA kernels of any family. */
#ifndef WEFT_KERNELS_CUDA_THREADS_CUH
#define WEFT_KERNELS_CUDA_THREADS_CUH

#include "kernels/cuda/launch.cuh"

extern "C" {
#include "kernels/bits.h"
}
#include "kernels/math/tile.h"

constexpr unsigned WARP = 32;
constexpr unsigned ALL_LANES = ~0U;
constexpr unsigned BLOCK_THREADS = 256;

/* A task's first tiles, as one argument of a kernel. */
template <size_t Count> struct tile_list {
    weft_tile tiles[Count];

    explicit tile_list(const weft_task *task) : tiles()
    {
        for (size_t i = 0; i < size_min(Count, task->tile_count); i++) {
            tiles[i] = task->tiles[i];
        }
    }
};

template <typename Arguments> static inline const Arguments &arguments_of(const weft_task *task)
{
    return *static_cast<const Arguments *>(task->arguments);
}

/* Queues at least `threads` threads, or nothing if that is none. */
template <typename... Parameters>
static inline void launch_threads(void (*function)(Parameters...), size_t threads, void *stream,
                                  typename converted<Parameters>::type... arguments)
{
    if (threads) {
        size_t block = size_min(BLOCK_THREADS, divide_up(threads, WARP) * WARP);
        launch(function, divide_up(threads, block), block, 0, stream, arguments...);
    }
}

INLINE size_t thread_number()
{
    return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

INLINE size_t thread_count()
{
    return size_t{gridDim.x} * blockDim.x;
}

/* Of the low `bits` bits, which are fewer than 32. */
INLINE uint32_t reversed(uint32_t x, unsigned bits)
{
    return __funnelshift_l(__brev(x), 0, bits);
}

#endif
