/* A transcript's steps, on one lane. */
#ifndef WEFT_KERNELS_MATH_TRANSCRIPT_H
#define WEFT_KERNELS_MATH_TRANSCRIPT_H

#include "kernels/math/extension.h"
#include "kernels/math/work.h"

typedef struct transcript {
    weft_transcript_state *state;
    const poseidon2_keys *keys;
    weft_hash hash;
    unsigned width; /* 0 for bytes */
    bool overwrite;
} transcript;

INLINE void bytes_compress(weft_byte_state *state, bool last)
{
    uint32_t block = state->length ? (state->length - 1) / 64 : 0;
    blake3_absorb((blake3_chaining *)state->chaining, (const blake3_block *)state->block, block,
                  state->length - 64 * block, last);
    for (int i = 0; i < BLAKE3_BLOCK_WORDS; i++) {
        state->block[i] = last && i < WEFT_DIGEST_WORDS ? state->chaining[0][i] : 0;
    }
}

SUBROUTINE void keccak_absorb(weft_byte_state *state, bool last)
{
    if (last) {
        keccak_pad(state->sponge, state->length);
    }
    keccak_permute_words(state->sponge, KECCAK_STATE_WORDS, KECCAK_STATE_WORDS);
    state->length = 0;
    for (int i = 0; last && i < KECCAK_STATE_WORDS; i++) {
        if (i < WEFT_DIGEST_WORDS) {
            state->block[i] = state->sponge[i];
        } else {
            state->sponge[i] = 0;
        }
    }
}

/* Appends one byte, or an aligned word. */
INLINE void bytes_append(transcript self, uint32_t value, uint32_t size)
{
    weft_byte_state *state = &self.state->bytes;
    state->available = 0;
    if (self.hash == WEFT_KECCAK) {
        state->sponge[state->length / 4] ^= value << 8 * (state->length % 4);
        state->length += size;
        if (state->length == KECCAK_RATE_BYTES) {
            keccak_absorb(state, false);
        }
        return;
    }
    /* A full block waits, as it may turn out to be the last. */
    if (state->length && state->length % 64 == 0) {
        bytes_compress(state, false);
    }
    state->block[state->length % 64 / 4] |= value << 8 * (state->length % 4);
    state->length += size;
}

SUBROUTINE uint32_t bytes_sample(transcript self)
{
    weft_byte_state *state = &self.state->bytes;
    if (!state->available) {
        if (self.hash == WEFT_KECCAK) {
            keccak_absorb(state, true);
        } else {
            bytes_compress(state, true);
        }
        state->length = state->available = 4 * WEFT_DIGEST_WORDS;
    }
    state->available--;
    return state->block[state->available / 4] >> 8 * (state->available % 4) & 0xff;
}

INLINE void duplex_permute(transcript self)
{
    weft_duplex_state *state = &self.state->duplex;
    unsigned rate = self.width - WEFT_DIGEST_WORDS;
    for (unsigned i = state->observed; i <= rate; i++) {
        state->sponge[i] = duplex_pad(state->sponge[i], i, state->observed, rate, self.overwrite);
    }
    poseidon2_permute(state->sponge, self.keys, self.width);
    state->observed = 0;
    state->available = rate;
}

SUBROUTINE void transcript_observe(transcript self, uint32_t word)
{
    if (self.width) {
        weft_duplex_state *state = &self.state->duplex;
        state->available = 0;
        state->sponge[state->observed++] = word;
        if (state->observed == self.width - WEFT_DIGEST_WORDS) {
            duplex_permute(self);
        }
    } else if (self.state->bytes.length % 4 == 0) {
        bytes_append(self, word, 4);
    } else {
        for (int shift = 0; shift < 32; shift += 8) {
            bytes_append(self, word >> shift & 0xff, 1);
        }
    }
}

/* Four bytes, or a canonical element. */
SUBROUTINE uint32_t transcript_word(transcript self)
{
    if (self.width) {
        weft_duplex_state *state = &self.state->duplex;
        if (!state->available) {
            duplex_permute(self);
        }
        return field_to_canonical(state->sponge[--state->available]);
    }
    uint32_t word = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        word |= bytes_sample(self) << shift;
    }
    return word;
}

INLINE uint32_t transcript_element(transcript self)
{
    uint32_t candidate = 0;
    do {
        candidate = transcript_word(self) & 0x7fffffff;
    } while (candidate >= MODULUS);
    return field_from_canonical(candidate);
}

/* The modulus is 1 more than a multiple of 2^bits, so only a duplex's -1 is drawn again. */
INLINE uint32_t transcript_uniform(transcript self, unsigned bits)
{
    uint32_t word = 0;
    if (bits || !self.width) {
        do {
            word = transcript_word(self);
        } while (self.width && word == MODULUS - 1);
    }
    return word & ((1U << bits) - 1);
}

/* A state that came from the caller must not lead outside its arrays. */
INLINE void transcript_confine(transcript self)
{
    if (self.width) {
        self.state->duplex.observed %= self.width - WEFT_DIGEST_WORDS;
        self.state->duplex.available %= self.width - WEFT_DIGEST_WORDS + 1;
    } else {
        self.state->bytes.available %= 4 * WEFT_DIGEST_WORDS + 1;
    }
    if (self.hash == WEFT_KECCAK) {
        self.state->bytes.length %= KECCAK_RATE_BYTES;
    }
}

INLINE void transcript_step(transcript self, transcript_action action, weft_tile data,
                            unsigned bits)
{
    transcript_confine(self);
    if (action == TRANSCRIPT_BEGIN_WORK && !self.width) {
        bytes_sample(self);
    }
    for (size_t row = 0; row < data.rows; row++) {
        for (size_t column = 0; column < data.columns; column++) {
            if (action == TRANSCRIPT_OBSERVE_BYTES) {
                bytes_append(self, ((const uint8_t *)data.words)[row], 1);
            } else if (action == TRANSCRIPT_SAMPLE) {
                *tile_at(data, row, column) = transcript_element(self);
            } else if (action == TRANSCRIPT_SAMPLE_BITS) {
                *tile_at(data, row, column) = transcript_word(self) & ((1U << bits) - 1);
            } else if (action == TRANSCRIPT_SAMPLE_UNIFORM_BITS) {
                *tile_at(data, row, column) = transcript_uniform(self, bits);
            } else {
                transcript_observe(self, *tile_at(data, row, column));
            }
        }
    }
}

#endif
