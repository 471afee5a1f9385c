/* Stwo's channel, on one lane: BLAKE2s-256 of RFC 7693 over the last digest and what follows. */
#ifndef WEFT_KERNELS_MULTILINEAR_MATH_BLAKE2S_H
#define WEFT_KERNELS_MULTILINEAR_MATH_BLAKE2S_H

#include "kernels/math/blake3.h"
#include "kernels/math/tile.h"
#include "kernels/multilinear/kernels.h"

/* The channel's word after its digest. */
#define BLAKE2S_DRAWS 8

/* BLAKE3 has kept BLAKE2s's initial value and mixing function. `bytes` counts the message up to the
 * end of this block. */
SUBROUTINE void blake2s_compress(uint32_t *hash, const blake3_block *block, uint64_t bytes,
                                 bool last)
{
    const uint32_t initial[8] = {BLAKE3_INITIAL_VALUE};
    const int picks[10][16] = {
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
        {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
        {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
        {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
        {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
        {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
        {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
        {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
        {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
        {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
    };
    /* A digest of 32 bytes, with no key, and a fanout and depth of 1. */
    const uint32_t parameters = 0x01010020;
    const uint32_t position[8] = {0, 0, 0, 0, (uint32_t)bytes, (uint32_t)(bytes >> 32), 0U - last};
    vec v[16][WAYS];
    UNROLL
    for (int i = 0; i < 8; i++) {
        hash[i] = bytes > sizeof *block ? hash[i] : initial[i] ^ (i ? 0 : parameters);
        v[i][0] = hash[i];
        v[i + 8][0] = initial[i] ^ position[i];
    }
    UNROLL
    for (int round = 0; round < 10; round++) {
        UNROLL
        for (int half = 0; half < 4; half++) {
            blake3_mix(v, block, picks[round], half / 2, half % 2);
        }
        RELOAD();
    }
    UNROLL
    for (int i = 0; i < 8; i++) {
        hash[i] ^= v[i][0] ^ v[i + 8][0];
    }
}

INLINE blake3_block block_after_digest(const uint32_t *channel)
{
    blake3_block block = {{{0}}};
    for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
        block.word[i][0] = channel[i];
    }
    return block;
}

INLINE void blake2s_mix(uint32_t *channel, weft_tile data)
{
    blake3_block block = block_after_digest(channel);
    size_t words = WEFT_DIGEST_WORDS;
    for (size_t row = 0; row < data.rows; row++) {
        for (size_t column = 0; column < data.columns; column++, words++) {
            if (words % BLAKE3_BLOCK_WORDS == 0) {
                blake2s_compress(channel, &block, 4 * words, false);
            }
            block.word[words % BLAKE3_BLOCK_WORDS][0] = *tile_at(data, row, column);
        }
    }
    for (size_t end = words; end % BLAKE3_BLOCK_WORDS; end++) {
        block.word[end % BLAKE3_BLOCK_WORDS][0] = 0;
    }
    blake2s_compress(channel, &block, 4 * words, true);
    channel[BLAKE2S_DRAWS] = 0;
}

/* A hash of the digest, the counter and a zero byte gives two elements, if it is all below 2p. */
INLINE void blake2s_draw(uint32_t *channel, weft_tile elements)
{
    blake3_block block = block_after_digest(channel);
    for (size_t row = 0; row < elements.rows;) {
        uint32_t hash[WEFT_DIGEST_WORDS] = {0};
        block.word[WEFT_DIGEST_WORDS][0] = channel[BLAKE2S_DRAWS]++;
        blake2s_compress(hash, &block, 4 * (WEFT_DIGEST_WORDS + 1) + 1, true);
        uint32_t largest = 0;
        for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
            largest = vec_max(largest, hash[i]);
        }
        for (size_t i = 0; i < WEFT_DIGEST_WORDS && row + i / 4 < elements.rows; i++) {
            *tile_at(elements, row + i / 4, i % 4) = field_lower(hash[i]);
        }
        row += largest < 2 * MODULUS ? 2 : 0;
    }
}

INLINE bool ends_in_zeros(weft_tile data)
{
    uint32_t any = 0;
    for (size_t column = 0; column < data.columns; column++) {
        any |= *tile_at(data, data.rows - 1, column);
    }
    return !any;
}

INLINE void blake2s_step(uint32_t *channel, blake2s_action action, weft_tile data)
{
    while (action == BLAKE2S_MIX_TRIMMED && data.rows && ends_in_zeros(data)) {
        data.rows--;
    }
    if (action == BLAKE2S_DRAW) {
        blake2s_draw(channel, data);
    } else {
        blake2s_mix(channel, data);
    }
}

#endif
