/* Keccak as FIPS 202 gives it, with every constant computed. */
#include <string.h>

#include "tests/support/reference/hash.h"

#define RATE_BYTES 136

static uint64_t rotate_left(uint64_t x, unsigned bits)
{
    return x << bits % 64 | x >> (64 - bits % 64) % 64;
}

static void mix(uint64_t state[5][5])
{
    uint64_t parity[5];
    uint64_t moved[5][5];
    for (int x = 0; x < 5; x++) {
        parity[x] = state[0][x] ^ state[1][x] ^ state[2][x] ^ state[3][x] ^ state[4][x];
    }
#pragma GCC unroll 25
    for (int i = 0; i < 25; i++) {
        state[i / 5][i % 5] ^= parity[(i + 4) % 5] ^ rotate_left(parity[(i + 1) % 5], 1);
    }
    moved[0][0] = state[0][0];
#pragma GCC unroll 25
    for (unsigned step = 1, x = 1, y = 0; step < 25; step++) {
        unsigned next = (2 * x + 3 * y) % 5;
        moved[next][y] = rotate_left(state[y][x], step * (step + 1) / 2);
        x = y;
        y = next;
    }
#pragma GCC unroll 25
    for (int i = 0; i < 25; i++) {
        const uint64_t *row = moved[i / 5];
        state[i / 5][i % 5] = row[i % 5] ^ (~row[(i + 1) % 5] & row[(i + 2) % 5]);
    }
}

static void permute(uint64_t state[5][5])
{
    unsigned sequence = 1;
    for (int round = 0; round < 24; round++) {
        mix(state);
        for (unsigned bit = 1; bit <= 64; bit *= 2) {
            state[0][0] ^= (uint64_t)(sequence & 1) << (bit - 1);
            sequence = sequence << 1 ^ (sequence >> 7) * 0x171;
        }
    }
}

void plain_keccak256(uint32_t digest[WEFT_DIGEST_WORDS], const void *bytes, size_t size)
{
    uint64_t state[5][5] = {{0}};
    uint8_t *rate = (uint8_t *)state;
    for (size_t i = 0; i < size; i++) {
        rate[i % RATE_BYTES] ^= ((const uint8_t *)bytes)[i];
        if ((i + 1) % RATE_BYTES == 0) {
            permute(state);
        }
    }
    rate[size % RATE_BYTES] ^= 0x01;
    rate[RATE_BYTES - 1] ^= 0x80;
    permute(state);
    memcpy(digest, state, WEFT_DIGEST_WORDS * sizeof *digest);
}

void plain_keccak_sponge(uint32_t digest[WEFT_DIGEST_WORDS], const uint32_t *words, size_t count)
{
    uint64_t state[5][5] = {{0}};
    for (size_t i = 0; i < count; i += 2) {
        size_t place = i / 2 % 17;
        state[place / 5][place % 5] = words[i] | (uint64_t)(i + 1 < count ? words[i + 1] : 0) << 32;
        if (place == 16 || i + 2 >= count) {
            permute(state);
        }
    }
    memcpy(digest, state, WEFT_DIGEST_WORDS * sizeof *digest);
}
