#include "tests/support/reference/chacha.h"

#include <string.h>

static void step(uint32_t *sum, uint32_t addend, uint32_t *turned, unsigned bits)
{
    *sum += addend;
    *turned ^= *sum;
    *turned = *turned << bits | *turned >> (32 - bits);
}

void plain_chacha(uint32_t block[16], const uint32_t key[8], uint32_t counter, uint32_t stream)
{
    static const uint8_t quarters[8][4] = {{0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14},
                                           {3, 7, 11, 15}, {0, 5, 10, 15}, {1, 6, 11, 12},
                                           {2, 7, 8, 13},  {3, 4, 9, 14}};
    uint32_t start[16] = {[12] = counter, [13] = stream};
    memcpy(start, (const char[16]){"expand 32-byte k"}, 16);
    memcpy(start + 4, key, 32);
    memcpy(block, start, sizeof start);
    for (unsigned turn = 0; turn < 80; turn++) {
        const uint8_t *at = quarters[turn % 8];
        step(&block[at[0]], block[at[1]], &block[at[3]], 16);
        step(&block[at[2]], block[at[3]], &block[at[1]], 12);
        step(&block[at[0]], block[at[1]], &block[at[3]], 8);
        step(&block[at[2]], block[at[3]], &block[at[1]], 7);
    }
    for (unsigned i = 0; i < 16; i++) {
        block[i] += start[i];
    }
}
