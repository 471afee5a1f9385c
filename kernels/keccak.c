#include "kernels/keccak.h"

#include "kernels/math/keccak.h"

static void permute(keccak *state)
{
    keccak_permute_words(state->words, KECCAK_STATE_WORDS, KECCAK_STATE_WORDS);
    state->position = 0;
}

void weft_keccak_update(keccak *state, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint32_t byte = ((const uint8_t *)bytes)[i];
        state->words[state->position / 4] ^= byte << 8 * (state->position % 4);
        if (++state->position == KECCAK_RATE_BYTES) {
            permute(state);
        }
    }
}

void weft_keccak_finish(uint8_t digest[KECCAK_DIGEST_BYTES], keccak *state)
{
    keccak_pad(state->words, state->position);
    permute(state);
    for (size_t i = 0; i < KECCAK_DIGEST_BYTES; i++) {
        digest[i] = (uint8_t)(state->words[i / 4] >> 8 * (i % 4));
    }
}
