/* What the CUDA files of one field share. */
#ifndef WEFT_KERNELS_CUDA_VARIANT_CUH
#define WEFT_KERNELS_CUDA_VARIANT_CUH

#include "kernels/cuda/launch.cuh"

extern "C" {
#include "kernels/bits.h"
#include "kernels/names.h"
}
#include "kernels/math/extension.h"

/* The instance of a kernel for an extension's degree, or for a hash. */
#define FOR_DEGREE(degree, name)                                                                   \
    ((degree) == WEFT_MIN_EXTENSION ? name<WEFT_MIN_EXTENSION> : name<WEFT_MAX_EXTENSION>)
#define FOR_HASH(hash, name)                                                                       \
    ((hash) == WEFT_BLAKE3         ? name<WEFT_BLAKE3>                                             \
     : (hash) == WEFT_KECCAK       ? name<WEFT_KECCAK>                                             \
     : (hash) == WEFT_POSEIDON2_16 ? name<WEFT_POSEIDON2_16>                                       \
                                   : name<WEFT_POSEIDON2_24>)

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

/* The sum over the lanes whose numbers differ only in the bits from `nearest` up to `end`. */
INLINE vec warp_total(vec x, unsigned nearest = 1, unsigned end = WARP)
{
    UNROLL
    for (unsigned apart = nearest; apart < end; apart *= 2) {
        x = field_add(x, __shfl_xor_sync(ALL_LANES, x, apart));
    }
    return x;
}

void VARIANT(copy_tile)(weft_tile to, weft_tile from, void *stream);

/* Takes a transform's source to `values`, bit-reversed and times `scale` unless that is 0. */
void VARIANT(load)(const weft_task *task, weft_tile values, uint32_t scale);

#endif
