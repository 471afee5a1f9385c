#include "kernels/keccak.h"

#include "kernels/lanes/common.h"

#define RATE_BYTES 136

INLINE uint64_t rotate_left(uint64_t x, unsigned bits)
{
    return x << bits % 64 | x >> (64 - bits % 64) % 64;
}

static void mix(uint64_t *lanes)
{
    uint64_t parity[5] = {0};
    uint64_t moved[25];
    UNROLL
    for (int i = 0; i < 25; i++) {
        parity[i % 5] ^= lanes[i];
    }
    UNROLL
    for (int i = 0; i < 25; i++) {
        lanes[i] ^= parity[(i + 4) % 5] ^ rotate_left(parity[(i + 1) % 5], 1);
    }
    moved[0] = lanes[0];
    unsigned x = 1;
    unsigned y = 0;
    UNROLL
    for (unsigned step = 1; step < 25; step++) {
        unsigned next = (2 * x + 3 * y) % 5;
        moved[y + 5 * next] = rotate_left(lanes[x + 5 * y], step * (step + 1) / 2);
        x = y;
        y = next;
    }
    UNROLL
    for (int i = 0; i < 25; i++) {
        int row = i - i % 5;
        lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
    }
}

static void permute(keccak *state)
{
    unsigned sequence = 1;
    for (int round = 0; round < 24; round++) {
        mix(state->lanes);
        for (unsigned bit = 1; bit <= 64; bit *= 2) {
            state->lanes[0] ^= (uint64_t)(sequence & 1) << (bit - 1);
            sequence = sequence << 1 ^ (sequence >> 7) * 0x171;
        }
    }
    state->position = 0;
}

static void add_byte(keccak *state, size_t position, uint8_t byte)
{
    state->lanes[position / 8] ^= (uint64_t)byte << 8 * (position % 8);
}

void weft_keccak_update(keccak *state, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        add_byte(state, state->position++, ((const uint8_t *)bytes)[i]);
        if (state->position == RATE_BYTES) {
            permute(state);
        }
    }
}

void weft_keccak_finish(uint8_t digest[KECCAK_DIGEST_BYTES], keccak *state)
{
    add_byte(state, state->position, 0x01);
    add_byte(state, RATE_BYTES - 1, 0x80);
    permute(state);
    for (size_t i = 0; i < KECCAK_DIGEST_BYTES; i++) {
        digest[i] = (uint8_t)(state->lanes[i / 8] >> 8 * (i % 8));
    }
}
