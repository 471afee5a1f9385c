/* Whether a witness is a proof of work for a transcript, with a witness per lane. */
#ifndef WEFT_KERNELS_MATH_WORK_H
#define WEFT_KERNELS_MATH_WORK_H

#include "kernels/math/blake3.h"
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

/* Replaces each witness with the bits that it should have cleared. The state is the one after
 * TRANSCRIPT_BEGIN_WORK, in which a byte transcript's message is a digest and nothing else. */
INLINE void work_left(vec *witnesses, const weft_transcript_state *state,
                      const poseidon2_keys *keys, unsigned width, bool overwrite, unsigned bits)
{
    uint32_t mask = (1U << bits) - 1;
    if (!width) {
        blake3_block message;
        blake3_chaining digest;
        EACH_WAY(w) {
            UNROLL
            for (int i = 0; i < BLAKE3_BLOCK_WORDS; i++) {
                message.word[i][w] =
                    i == 8 ? witnesses[w] : vec_all(i < 8 ? state->bytes.block[i] : 0);
            }
        }
        blake3_compress(&digest, &message, 0, 36, BLAKE3_WHOLE);
        /* Bytes are sampled from the digest's end backwards. */
        mask = mask << 24 | (mask & 0xff00) << 8 | (mask >> 8 & 0xff00) | mask >> 24;
        EACH_WAY(w) {
            witnesses[w] = digest.word[7][w] & mask;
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
