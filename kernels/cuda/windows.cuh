/* NTT layers on a block's 2^13 words, of which each thread holds 32 in registers.
 *
 * A window says which five bits of a word's position tell a thread's words apart. The layers of
 * those bits need no other thread, and the words pass to the next window through shared memory. */
#ifndef WEFT_KERNELS_CUDA_WINDOWS_CUH
#define WEFT_KERNELS_CUDA_WINDOWS_CUH

#include "kernels/cuda/variant.cuh"
#include "kernels/math/butterfly.h"

constexpr unsigned LOG_HELD = 5;
constexpr unsigned HELD = 1 << LOG_HELD;
constexpr unsigned LOG_PATCH = 13;
constexpr unsigned PATCH = 1 << LOG_PATCH;
constexpr unsigned PADDED_PATCH = PATCH + PATCH / WARP;
static_assert(PATCH == HELD * BLOCK_THREADS, "a block holds a patch");

#define EACH_HELD(i)                                                                               \
    UNROLL                                                                                         \
    for (unsigned i = 0; i < HELD; i++)

/* `Bits` bits from `Start` on, and the highest ones for the rest of the five. A word's position is
 * the sum of its thread's and its own, which is a constant. */
template <unsigned Start, unsigned Bits = LOG_HELD> struct window {
    static constexpr unsigned start = Start;

    INLINE unsigned of_thread()
    {
        return (threadIdx.x >> Start << (Start + Bits)) + threadIdx.x % (1 << Start);
    }

    INLINE unsigned of_word(unsigned i)
    {
        return (i % (1 << Bits) << Start) + (i >> Bits) * (BLOCK_THREADS << Bits);
    }

    /* A word of padding after every 32 keeps all the windows in use free of bank conflicts. */
    INLINE unsigned padded(unsigned i)
    {
        return of_thread() + of_thread() / WARP + of_word(i) + of_word(i) / WARP;
    }
};

/* Unless the words came by an exchange to `From`, the caller must see that nobody still reads. */
template <typename From, typename To> INLINE void exchange(vec *words, uint32_t *shared)
{
    EACH_HELD(i) {
        shared[From::padded(i)] = words[i];
    }
    __syncthreads();
    EACH_HELD(i) {
        words[i] = shared[To::padded(i)];
    }
}

/* The layers of the window's lowest `Layers` bits, but for those below the bit `lowest`. `block` is
 * the patch's number among the blocks of its highest layer. */
template <typename Window, unsigned Layers, bool Inverse>
INLINE void take_layers(vec *words, weft_tile table, uint32_t block, unsigned lowest = 0)
{
    UNROLL
    for (unsigned step = 0; step < Layers; step++) {
        unsigned layer = Inverse ? step : Layers - 1 - step;
        unsigned bit = Window::start + layer;
        if (bit < lowest) {
            continue;
        }
        uint32_t row = (block << (LOG_PATCH - 1 - bit)) + (Window::of_thread() >> (bit + 1));
        weft_tile own = {table.words + row, table.stride, 0, 0};
        EACH_HELD(i) {
            if (i >> layer & 1) {
                continue;
            }
            factor twiddle = table_load(own, Window::of_word(i) >> (bit + 1), 1);
            if (Inverse) {
                butterfly_inverse(&words[i], &words[i + (1 << layer)], twiddle, false);
            } else {
                butterfly_forward(&words[i], &words[i + (1 << layer)], twiddle, false);
            }
        }
    }
}

#endif
