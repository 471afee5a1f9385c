/* What every "lanes.h" provides.
 *
 *   vec      LANES 32-bit words, with C's operators
 *   wide     LANES 64-bit sums of products
 *   split    LANES signed words, laid out to be multiplied again and again
 *   WAYS     how many vectors a hash interleaves to hide the latency of its steps
 *
 *   vec_all(word), vec_times(x, constant), vec_min, vec_max, VEC_ROTATE_RIGHT
 *   vec_load, vec_store        at any alignment
 *   vec_load_some, vec_store_some   of the first `count` lanes, or all if there are fewer
 *   vec_load_repeated          the first `count` words again and again; a power of two
 *   vec_stream, stream_fence   an aligned store that bypasses the caches, and the end of those
 *   vec_zip(&a, &b)            interleaves the two; vec_unzip undoes it
 *   wide_multiply, wide_add, wide_high
 *   wide_scale(a, b)           wide_multiply, where b is the same in every lane
 *   wide_scale_signed(a, b)    the same for signed words
 *   wide_trim(x, p)            from below 2p * 2^32 to below p * 2^32
 *   wide_reduce(x, p, mu)      x / 2^32 mod p, in [-p, p), for x below p * 2^32
 *   wide_excess(x, p, mu)      in [0, p): any x / 2^32 is its high word less this, mod p
 *   split_of, split_multiply, split_multiply_last   Montgomery products in (-p, p) of words in it
 *
 * mu is 1/p mod 2^32. */
#ifndef WEFT_KERNELS_LANES_COMMON_H
#define WEFT_KERNELS_LANES_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define INLINE static __device__ __forceinline__
#define EVERYWHERE __host__ INLINE /* also for the code that launches kernels */
#define SUBROUTINE static __device__ __attribute__((noinline, unused))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define RELOAD()
#else
/* Sanitized, emulated or unoptimised, flattened kernels would take minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(WEFT_SIMDE) || !defined(__OPTIMIZE__)
#define INLINE static inline __attribute__((unused))
#define UNROLL
#define ROLLED
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define ROLLED _Pragma("GCC unroll 1")
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 64")
#endif
#endif
#define EVERYWHERE INLINE
#define SUBROUTINE static __attribute__((noinline, unused))
/* Makes the compiler read memory again, where it would rather spill registers to keep a copy. */
#define RELOAD() __asm__ volatile("" ::: "memory")
#endif

#endif
