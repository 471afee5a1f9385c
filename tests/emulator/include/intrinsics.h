/* CUDA's built-in variables and device functions, in host C++. */
#ifndef WEFT_TESTS_INTRINSICS_H
#define WEFT_TESTS_INTRINSICS_H

#include <cstring>
#include <type_traits>

#include "emulator.h"

extern __thread const uint3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

namespace emulator
{

inline unsigned lane()
{
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

template <typename Value> Value exchange(unsigned mask, Value value, unsigned source)
{
    static_assert(std::is_arithmetic_v<Value>, "a shuffle moves one number");
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    bits = emulator_exchange(mask, bits, source);
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

} // namespace emulator

inline void __syncthreads(int line = __builtin_LINE())
{
    emulator_barrier(line);
}

inline void __syncwarp(unsigned mask = ~0u)
{
    emulator_exchange(mask, 0, emulator::lane());
}

inline void __threadfence()
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

inline unsigned __ballot_sync(unsigned mask, int predicate)
{
    return static_cast<unsigned>(emulator_exchange(mask, predicate != 0, EMULATOR_BALLOT));
}

inline int __any_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}

inline int __all_sync(unsigned mask, int predicate)
{
    return !__any_sync(mask, !predicate);
}

/* A shuffle works within groups of `width` lanes. A lane whose source is out of range keeps its own
 * value, except that a butterfly may read from an earlier group. */
template <typename Value>
Value __shfl_sync(unsigned mask, Value value, int source, int width = warpSize)
{
    return emulator::exchange(mask, value, (emulator::lane() & -width) | (source & (width - 1)));
}

template <typename Value>
Value __shfl_up_sync(unsigned mask, Value value, unsigned distance, int width = warpSize)
{
    const unsigned lane = emulator::lane(), first = lane & -width;
    return emulator::exchange(mask, value, distance <= lane - first ? lane - distance : lane);
}

template <typename Value>
Value __shfl_down_sync(unsigned mask, Value value, unsigned distance, int width = warpSize)
{
    const unsigned lane = emulator::lane(), last = lane | (width - 1);
    return emulator::exchange(mask, value, distance <= last - lane ? lane + distance : lane);
}

template <typename Value>
Value __shfl_xor_sync(unsigned mask, Value value, int flip, int width = warpSize)
{
    const unsigned lane = emulator::lane(), source = lane ^ flip;
    return emulator::exchange(mask, value, source <= (lane | (width - 1)) ? source : lane);
}

/* The overloads below cover the integer types that the device's do: a uint64_t is an unsigned long,
 * for which there is a minimum but no atomic. */
#define EMULATOR_ORDER(Value)                                                                      \
    inline Value min(Value a, Value b)                                                             \
    {                                                                                              \
        return a < b ? a : b;                                                                      \
    }                                                                                              \
    inline Value max(Value a, Value b)                                                             \
    {                                                                                              \
        return a < b ? b : a;                                                                      \
    }
EMULATOR_ORDER(int)
EMULATOR_ORDER(unsigned)
EMULATOR_ORDER(unsigned long)
EMULATOR_ORDER(unsigned long long)

#define EMULATOR_ATOMIC_OF(Value, name, result)                                                    \
    inline Value name(Value *address, Value value)                                                 \
    {                                                                                              \
        Value old = __atomic_load_n(address, __ATOMIC_RELAXED);                                    \
        while (!__atomic_compare_exchange_n(address, &old, result, true, __ATOMIC_RELAXED,         \
                                            __ATOMIC_RELAXED)) {                                   \
        }                                                                                          \
        return old;                                                                                \
    }
#define EMULATOR_ATOMIC(name, result)                                                              \
    EMULATOR_ATOMIC_OF(int, name, result)                                                          \
    EMULATOR_ATOMIC_OF(unsigned, name, result)                                                     \
    EMULATOR_ATOMIC_OF(unsigned long long, name, result)
EMULATOR_ATOMIC(atomicAdd, (old + value))
EMULATOR_ATOMIC(atomicMin, min(old, value))
EMULATOR_ATOMIC(atomicMax, max(old, value))
EMULATOR_ATOMIC(atomicOr, (old | value))
EMULATOR_ATOMIC(atomicExch, value)

inline unsigned atomicCAS(unsigned *address, unsigned expected, unsigned value)
{
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
}

template <typename Value> Value __ldg(const Value *address)
{
    return *address;
}

inline unsigned __umulhi(unsigned a, unsigned b)
{
    return static_cast<unsigned>(uint64_t{a} * b >> 32);
}

inline int __mulhi(int a, int b)
{
    return static_cast<int>(int64_t{a} * b >> 32);
}

inline int __popc(unsigned word)
{
    return __builtin_popcount(word);
}

inline int __clz(int word)
{
    return word ? __builtin_clz(word) : 32;
}

inline int __ffs(int word)
{
    return __builtin_ffs(word);
}

inline unsigned __brev(unsigned word)
{
    word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
    word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
    word = (word & 0x0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(word);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    const uint64_t bytes = uint64_t{high} << 32 | low;
    unsigned result = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    }
    return result;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return static_cast<unsigned>((uint64_t{high} << 32 | low) << shift % 32 >> 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return static_cast<unsigned>((uint64_t{high} << 32 | low) >> shift % 32);
}

#endif
