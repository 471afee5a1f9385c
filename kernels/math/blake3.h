/* BLAKE3 with a message per lane, on WAYS vectors at once. */
#ifndef WEFT_KERNELS_MATH_BLAKE3_H
#define WEFT_KERNELS_MATH_BLAKE3_H

#include "kernels/math/field.h"

#define EACH_WAY(w)                                                                                \
    UNROLL                                                                                         \
    for (int w = 0; w < WAYS; w++)

enum {
    BLAKE3_BLOCK_WORDS = 16,
    BLAKE3_CHUNK_BLOCKS = 16,
    BLAKE3_CHUNK_START = 1,
    BLAKE3_CHUNK_END = 2,
    BLAKE3_PARENT = 4,
    BLAKE3_ROOT = 8,
    BLAKE3_WHOLE = BLAKE3_CHUNK_START | BLAKE3_CHUNK_END | BLAKE3_ROOT,
};

#define BLAKE3_INITIAL_VALUE                                                                       \
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19

typedef struct blake3_chaining {
    vec word[8][WAYS];
} blake3_chaining;

typedef struct blake3_block {
    vec word[BLAKE3_BLOCK_WORDS][WAYS];
} blake3_block;

/* Half of the mixing function on four columns, or diagonals. Each step is taken for all of them
 * before the next, so that neighbouring instructions do not wait for each other. */
INLINE void blake3_mix(vec v[16][WAYS], const blake3_block *message, const int *picks, int diagonal,
                       bool second)
{
    UNROLL
    for (int step = 0; step < 4; step++) {
        UNROLL
        for (int i = 0; i < 4; i++) {
            EACH_WAY(w) {
                vec *a = &v[i][w];
                vec *b = &v[4 + (i + diagonal) % 4][w];
                vec *c = &v[8 + (i + 2 * diagonal) % 4][w];
                vec *d = &v[12 + (i + 3 * diagonal) % 4][w];
                if (step == 0) {
                    *a = *a + message->word[picks[8 * diagonal + 2 * i + second]][w] + *b;
                } else if (step == 1) {
                    *d = second ? VEC_ROTATE_RIGHT(*d ^ *a, 8) : VEC_ROTATE_RIGHT(*d ^ *a, 16);
                } else if (step == 2) {
                    *c += *d;
                } else {
                    *b = second ? VEC_ROTATE_RIGHT(*b ^ *c, 7) : VEC_ROTATE_RIGHT(*b ^ *c, 12);
                }
            }
        }
    }
}

/* A chunk's first block and a parent start from the initial value, and others from `chaining`. */
INLINE void blake3_compress_inline(blake3_chaining *chaining, const blake3_block *message,
                                   uint32_t chunk, uint32_t bytes, uint32_t flags)
{
    const uint32_t initial[8] = {BLAKE3_INITIAL_VALUE};
    const uint32_t position[4] = {chunk, 0, bytes, flags};
    const int picks[7][16] = {
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
        {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8},
        {3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1},
        {10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6},
        {12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4},
        {9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7},
        {11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13},
    };
    bool fresh = flags & (BLAKE3_CHUNK_START | BLAKE3_PARENT);
    vec v[16][WAYS];
    UNROLL
    for (int i = 0; i < 16; i++) {
        EACH_WAY(w) {
            uint32_t start = i < 12 ? initial[i % 8] : position[i % 4];
            v[i][w] = i >= 8 || fresh ? vec_all(start) : chaining->word[i][w];
        }
    }
    UNROLL
    for (int round = 0; round < 7; round++) {
        UNROLL
        for (int half = 0; half < 4; half++) {
            blake3_mix(v, message, picks[round], half / 2, half % 2);
        }
        RELOAD();
    }
    UNROLL
    for (int i = 0; i < 8; i++) {
        EACH_WAY(w) {
            chaining->word[i][w] = v[i][w] ^ v[i + 8][w];
        }
    }
}

SUBROUTINE void blake3_compress(blake3_chaining *chaining, const blake3_block *message,
                                uint32_t chunk, uint32_t bytes, uint32_t flags)
{
    blake3_compress_inline(chaining, message, chunk, bytes, flags);
}

/* How many finished subtrees lie to the left of this block's chunk. */
INLINE unsigned blake3_level(size_t block)
{
    unsigned level = 0;
    for (size_t chunk = block / BLAKE3_CHUNK_BLOCKS; chunk; chunk &= chunk - 1) {
        level++;
    }
    return level;
}

INLINE uint32_t blake3_flags(size_t block, bool last)
{
    size_t position = block % BLAKE3_CHUNK_BLOCKS;
    return (position == 0 ? BLAKE3_CHUNK_START : 0) |
           (last || position == BLAKE3_CHUNK_BLOCKS - 1 ? BLAKE3_CHUNK_END : 0) |
           (last && block < BLAKE3_CHUNK_BLOCKS ? BLAKE3_ROOT : 0);
}

/* After a chunk's last block, joins the subtrees that it completes. */
INLINE void blake3_merge(blake3_chaining *stack, size_t block, bool last)
{
    size_t chunk = block / BLAKE3_CHUNK_BLOCKS;
    for (unsigned level = blake3_level(block); last ? level : chunk & 1; chunk >>= 1) {
        level--;
        blake3_compress(&stack[level], (const blake3_block *)&stack[level], 0, 64,
                        BLAKE3_PARENT | (last && !level ? BLAKE3_ROOT : 0));
    }
}

/* Takes a message's next block, padded with zeros. After the last one, stack[0] is the digest. */
INLINE void blake3_absorb(blake3_chaining *stack, const blake3_block *message, size_t block,
                          uint32_t bytes, bool last)
{
    uint32_t flags = blake3_flags(block, last);
    blake3_compress(&stack[blake3_level(block)], message, (uint32_t)(block / BLAKE3_CHUNK_BLOCKS),
                    bytes, flags);
    if (flags & BLAKE3_CHUNK_END) {
        blake3_merge(stack, block, last);
    }
}

#endif
