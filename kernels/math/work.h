/* Whether a witness is a proof of work for a transcript, with a witness per lane. */
#ifndef WEFT_KERNELS_MATH_WORK_H
#define WEFT_KERNELS_MATH_WORK_H

#include "kernels/arguments.h"
#include "kernels/math/blake3.h"
#include "kernels/math/keccak.h"
#include "kernels/math/poseidon2.h"
#include "weft/transcript_state.h"

/* What a duplex holds at word i when it permutes with `observed` elements taken in. */
INLINE vec duplex_pad(vec word, unsigned i, unsigned observed, unsigned rate, bool overwrite)
{
    if (overwrite || !observed || i < observed || i > rate) {
        return word;
    }
    return i < rate ? vec_all(0) : field_add(word, field_from_canonical(vec_all(observed)));
}

/* Both replace each witness with the last word of the hash of a digest and that witness. */
INLINE void blake3_work(vec *witnesses, const uint32_t *before)
{
    blake3_block message;
    blake3_chaining digest;
    EACH_WAY(w) {
        UNROLL
        for (int i = 0; i < BLAKE3_BLOCK_WORDS; i++) {
            message.word[i][w] = i == 8 ? witnesses[w] : vec_all(i < 8 ? before[i] : 0);
        }
    }
    blake3_compress(&digest, &message, 0, 36, BLAKE3_WHOLE);
    EACH_WAY(w) {
        witnesses[w] = digest.word[7][w];
    }
}

INLINE void keccak_work(vec *witnesses, const uint32_t *before)
{
    ROLLED
    for (int w = 0; w < WAYS; w++) {
        vec words[KECCAK_RATE_WORDS];
        UNROLL
        for (int i = 0; i < KECCAK_RATE_WORDS; i++) {
            words[i] = i == 8 ? witnesses[w] : vec_all(i < 8 ? before[i] : 0);
        }
        keccak_pad(words, 36);
        keccak_permute_words(words, KECCAK_RATE_WORDS, WEFT_DIGEST_WORDS);
        witnesses[w] = words[7];
    }
}

/* Replaces each witness with the bits that it should have cleared. The state is the one after
 * TRANSCRIPT_BEGIN_WORK, in which a byte transcript's message is a digest and nothing else. */
INLINE void work_left(vec *witnesses, const weft_transcript_state *state,
                      const poseidon2_keys *keys, weft_hash hash, bool overwrite, unsigned bits)
{
    unsigned width = POSEIDON2_WIDTH(hash);
    uint32_t mask = (1U << bits) - 1;
    if (!width) {
        if (hash == WEFT_KECCAK) {
            keccak_work(witnesses, state->bytes.block);
        } else {
            blake3_work(witnesses, state->bytes.block);
        }
        /* Bytes are sampled from the digest's end backwards. */
        mask = mask << 24 | (mask & 0xff00) << 8 | (mask >> 8 & 0xff00) | mask >> 24;
        EACH_WAY(w) {
            witnesses[w] &= mask;
        }
        return;
    }
    unsigned observed = state->duplex.observed;
    unsigned rate = width - WEFT_DIGEST_WORDS;
    EACH_WAY(w) {
        vec sponge[WEFT_POSEIDON2_MAX_WIDTH];
        for (unsigned i = 0; i < width; i++) {
            vec word = i == observed ? witnesses[w] : vec_all(state->duplex.sponge[i]);
            sponge[i] = duplex_pad(word, i, observed + 1, rate, overwrite);
        }
        poseidon2_permute(sponge, keys, width);
        witnesses[w] = field_to_canonical(sponge[rate - 1]) & mask;
    }
}

#endif
