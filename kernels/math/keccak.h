/* Keccak-f[1600], with a state in each 64-bit lane. */
#ifndef WEFT_KERNELS_MATH_KECCAK_H
#define WEFT_KERNELS_MATH_KECCAK_H

#include "lanes64.h"

/* In 32-bit words, of which each of Keccak's own has two, the low one first. */
enum { KECCAK_STATE_WORDS = 50, KECCAK_RATE_WORDS = 34, KECCAK_RATE_BYTES = 136 };

/* The states of as many messages as a `vec` has lanes. */
#define KECCAK_WAYS (LANES / LANES64)
typedef struct keccak_states {
    vec64 word[KECCAK_WAYS][25];
} keccak_states;

#define KECCAK_ROTATE(x, bits) VEC64_ROTATE_RIGHT(x, 64 - (bits))
#define KECCAK_MOVED(i, bits) KECCAK_ROTATE(state[i], bits)

INLINE void keccak_round(vec64 *state, uint64_t constant)
{
    vec64 parity[5];
    UNROLL
    for (int x = 0; x < 5; x++) {
        parity[x] = vec64_xor3(vec64_xor3(state[x], state[x + 5], state[x + 10]), state[x + 15],
                               state[x + 20]);
    }
    UNROLL
    for (int x = 0; x < 5; x++) {
        vec64 turned = KECCAK_ROTATE(parity[(x + 1) % 5], 1);
        UNROLL
        for (int i = x; i < 25; i += 5) {
            state[i] = vec64_xor3(state[i], parity[(x + 4) % 5], turned);
        }
    }
    /* clang-format off */
    const vec64 moved[5][5] = {
        {state[0],            KECCAK_MOVED(6, 44), KECCAK_MOVED(12, 43), KECCAK_MOVED(18, 21), KECCAK_MOVED(24, 14)},
        {KECCAK_MOVED(3, 28), KECCAK_MOVED(9, 20), KECCAK_MOVED(10, 3),  KECCAK_MOVED(16, 45), KECCAK_MOVED(22, 61)},
        {KECCAK_MOVED(1, 1),  KECCAK_MOVED(7, 6),  KECCAK_MOVED(13, 25), KECCAK_MOVED(19, 8),  KECCAK_MOVED(20, 18)},
        {KECCAK_MOVED(4, 27), KECCAK_MOVED(5, 36), KECCAK_MOVED(11, 10), KECCAK_MOVED(17, 15), KECCAK_MOVED(23, 56)},
        {KECCAK_MOVED(2, 62), KECCAK_MOVED(8, 55), KECCAK_MOVED(14, 39), KECCAK_MOVED(15, 41), KECCAK_MOVED(21, 2)},
    };
    /* clang-format on */
    UNROLL
    for (int i = 0; i < 25; i++) {
        const vec64 *row = moved[i / 5];
        state[i] = vec64_xor_and_not(row[i % 5], row[(i + 1) % 5], row[(i + 2) % 5]);
    }
    state[0] ^= vec64_all(constant);
}

INLINE void keccak_permute_inline(vec64 *state)
{
    static const uint64_t constants[24] = {
        0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
        0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
        0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
        0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
        0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
        0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
    vec64 held[25];
    UNROLL
    for (int i = 0; i < 25; i++) {
        held[i] = state[i];
    }
    ROLLED
    for (int round = 0; round < 24; round++) {
        keccak_round(held, constants[round]);
    }
    UNROLL
    for (int i = 0; i < 25; i++) {
        state[i] = held[i];
    }
}

#ifdef __CUDACC__
INLINE
#else
SUBROUTINE
#endif
void keccak_permute(keccak_states *states)
{
    ROLLED
    for (int way = 0; way < KECCAK_WAYS; way++) {
        keccak_permute_inline(states->word[way]);
    }
}

INLINE void keccak_clear(keccak_states *states)
{
    UNROLL
    for (int i = 0; i < 25 * KECCAK_WAYS; i++) {
        states->word[i / 25][i % 25] = vec64_all(0);
    }
}

/* Overwrites word i of every state with two 32-bit ones. */
INLINE void keccak_set(keccak_states *states, size_t i, vec low, vec high)
{
#if LANES == 1
    states->word[0][i] = (vec64)high << 32 | low;
#else
    vec_zip(&low, &high);
    states->word[0][i] = (vec64)low;
    states->word[1][i] = (vec64)high;
#endif
}

INLINE void keccak_get(vec *low, vec *high, const keccak_states *states, size_t i)
{
#if LANES == 1
    *low = (vec)states->word[0][i];
    *high = (vec)(states->word[0][i] >> 32);
#else
    *low = (vec)states->word[0][i];
    *high = (vec)states->word[1][i];
    vec_unzip(low, high);
#endif
}

/* Permutes states that hold `taken` words and then zeros, and gives back their first `given`.
 * Both counts are even. */
INLINE void keccak_permute_words(vec *words, size_t taken, size_t given)
{
    keccak_states states;
    UNROLL
    for (size_t i = 0; i < 25; i++) {
        bool held = 2 * i < taken;
        keccak_set(&states, i, held ? words[2 * i] : vec_all(0),
                   held ? words[2 * i + 1] : vec_all(0));
    }
    keccak_permute(&states);
    UNROLL
    for (size_t i = 0; i < given / 2; i++) {
        keccak_get(&words[2 * i], &words[2 * i + 1], &states, i);
    }
}

/* Pads a message that ends `length` bytes into a block, as Keccak-256 did before SHA-3. */
INLINE void keccak_pad(vec *words, size_t length)
{
    words[length / 4] ^= 1U << 8 * (length % 4);
    words[KECCAK_RATE_WORDS - 1] ^= 1U << 31;
}

#endif
