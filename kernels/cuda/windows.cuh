/* NTT layers on a block's patch of 2^13 words, of which each thread holds 32 in registers: 32
 * elements, or 16 wide ones.
 *
 * A window says which bits of an element's position tell a thread's elements apart. The layers of
 * those bits need no other thread, and the elements pass to the next window through shared memory.
 */
#ifndef WEFT_KERNELS_CUDA_WINDOWS_CUH
#define WEFT_KERNELS_CUDA_WINDOWS_CUH

#include "kernels/cuda/threads.cuh"
#include "kernels/elements/elements.h"

constexpr unsigned LOG_HELD = ELEMENT_WORDS == 1 ? 5 : 4;
constexpr unsigned HELD = 1 << LOG_HELD;
constexpr unsigned LOG_THREADS = 8;
constexpr unsigned LOG_PATCH = LOG_HELD + LOG_THREADS;
constexpr unsigned PATCH = 1 << LOG_PATCH;
constexpr unsigned BANKS = ELEMENTS(WARP);
constexpr unsigned PADDED_PATCH = PATCH + PATCH / BANKS;
static_assert(PATCH == HELD * BLOCK_THREADS, "a block holds a patch");

#define EACH_HELD(i)                                                                               \
    UNROLL                                                                                         \
    for (unsigned i = 0; i < HELD; i++)

/* These differ from one family of elements to another. */
namespace
{

/* `Bits` bits from `Start` on, and the highest ones for the rest of those. A word's position is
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

    /* Padding after each row of banks keeps all the windows in use free of bank conflicts. */
    INLINE unsigned padded(unsigned i)
    {
        return of_thread() + of_thread() / BANKS + of_word(i) + of_word(i) / BANKS;
    }
};

} // namespace

/* Unless the words came by an exchange to `From`, the caller must see that nobody still reads. */
template <typename From, typename To> INLINE void exchange(pack *words, pack *shared)
{
    EACH_HELD(i) {
        shared[From::padded(i)] = words[i];
    }
    __syncthreads();
    EACH_HELD(i) {
        words[i] = shared[To::padded(i)];
    }
}

template <bool Inverse> INLINE void butterfly(pack *x, pack *y, factor twiddle)
{
    if (Inverse) {
        layer_inverse(x, y, &twiddle, false, 1, 1);
    } else {
        layer_forward(x, y, &twiddle, false, 1, 1);
    }
}

/* The layers of the window's lowest `Layers` bits, but for those below the bit `lowest`. `block` is
 * the patch's number among the blocks of its highest layer. */
template <typename Window, unsigned Layers, bool Inverse>
INLINE void take_layers(pack *words, factor_table table, uint32_t block, unsigned lowest = 0)
{
    UNROLL
    for (unsigned step = 0; step < Layers; step++) {
        unsigned layer = Inverse ? step : Layers - 1 - step;
        unsigned bit = Window::start + layer;
        if (bit < lowest) {
            continue;
        }
        uint32_t row = (block << (LOG_PATCH - 1 - bit)) + (Window::of_thread() >> (bit + 1));
        factor_table own = table_from(table, row);
        EACH_HELD(i) {
            if (i >> layer & 1) {
                continue;
            }
            factor twiddle = table_load(own, Window::of_word(i) >> (bit + 1), 1);
            butterfly<Inverse>(&words[i], &words[i + (1 << layer)], twiddle);
        }
    }
}

#endif
