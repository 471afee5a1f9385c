/* Powers of two and bit reversal, on the host. */
#ifndef WEFT_KERNELS_BITS_H
#define WEFT_KERNELS_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}
static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}
static inline size_t two_to(unsigned exponent)
{
    return (size_t)1 << exponent;
}
static inline bool is_power_of_two(size_t x)
{
    return x && !(x & (x - 1));
}
static inline size_t divide_up(size_t x, size_t by)
{
    return (x + by - 1) / by;
}

/* Rounded down; 0 for 0. */
static inline unsigned log2_of(size_t x)
{
    return 63U - (unsigned)__builtin_clzll(x | 1);
}

/* Of the low `bits` bits, which are at most 32. */
static inline size_t reverse_bits(size_t x, unsigned bits)
{
    uint32_t word = __builtin_bswap32((uint32_t)x);
    word = (word & 0x0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f);
    word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
    word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
    return (size_t)word >> (32 - bits);
}

/* Where the next of 2^bits bit-reversed rows lies. After the last comes the first. */
static inline size_t next_reversed(size_t row, unsigned bits)
{
    return reverse_bits(reverse_bits(row, bits) + 1, bits);
}

#endif
