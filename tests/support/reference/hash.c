#include "tests/support/reference/hash.h"

#include <string.h>

#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/reference/matrix.h"

enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };
enum { BLOCK_BYTES = 64, CHUNK_BYTES = 1024, DIGEST_BYTES = 32 };

static const uint32_t initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t rotate(uint32_t x, unsigned bits)
{
    return x >> bits | x << (32 - bits);
}

/* Mixes a column of the 4 x 4 state, or with a slope of 1 a diagonal. */
static void mix(uint32_t *state, unsigned column, unsigned slope, const uint32_t *message)
{
    uint32_t *a = &state[column];
    uint32_t *b = &state[4 + (column + slope) % 4];
    uint32_t *c = &state[8 + (column + 2 * slope) % 4];
    uint32_t *d = &state[12 + (column + 3 * slope) % 4];
    for (int second = 0; second < 2; second++) {
        *a += *b + message[second];
        *d = rotate(*d ^ *a, second ? 8 : 16);
        *c += *d;
        *b = rotate(*b ^ *c, second ? 7 : 12);
    }
}

static void compress(uint32_t *chaining, const void *block, size_t size, size_t counter,
                     unsigned flags)
{
    static const int order[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    uint32_t state[16] = {[12] = (uint32_t)counter, 0, (uint32_t)size, flags};
    uint32_t message[16] = {0};
    memcpy(state, chaining, DIGEST_BYTES);
    memcpy(state + 8, initial, DIGEST_BYTES / 2);
    memcpy(message, block, size);
    for (int round = 0; round < 7; round++) {
        for (size_t i = 0; i < 8; i++) {
            mix(state, i % 4, (unsigned)i / 4, &message[2 * i]);
        }
        uint32_t before[16];
        memcpy(before, message, sizeof message);
        for (int i = 0; i < 16; i++) {
            message[i] = before[order[i]];
        }
    }
    for (int i = 0; i < 8; i++) {
        chaining[i] = state[i] ^ state[i + 8];
    }
}

static void subtree(uint32_t *chaining, const uint8_t *bytes, size_t size, size_t chunk,
                    unsigned root)
{
    memcpy(chaining, initial, DIGEST_BYTES);
    if (size > CHUNK_BYTES) {
        size_t left = CHUNK_BYTES;
        while (2 * left < size) {
            left *= 2;
        }
        uint32_t children[16];
        subtree(children, bytes, left, chunk, 0);
        subtree(children + 8, bytes + left, size - left, chunk + left / CHUNK_BYTES, 0);
        compress(chaining, children, BLOCK_BYTES, 0, PARENT | root);
        return;
    }
    unsigned start = CHUNK_START;
    for (; size > BLOCK_BYTES; size -= BLOCK_BYTES, bytes += BLOCK_BYTES, start = 0) {
        compress(chaining, bytes, BLOCK_BYTES, chunk, start);
    }
    compress(chaining, bytes, size, chunk, start | CHUNK_END | root);
}

void plain_blake3(uint32_t digest[WEFT_DIGEST_WORDS], const void *bytes, size_t size)
{
    subtree(digest, bytes, size, 0, ROOT);
}

/* Each 4 x 4 block is the circulant of 2, 3, 1, 1, and those on the diagonal count twice. */
static void external_matrix(const ring *in, uint32_t *state, unsigned width)
{
    uint64_t totals[4] = {0};
    uint64_t own[WEFT_POSEIDON2_MAX_WIDTH];
    for (unsigned i = 0; i < width; i++) {
        const uint32_t *four = state + (i - i % 4);
        own[i] =
            2ULL * four[i % 4] + 3ULL * four[(i + 1) % 4] + four[(i + 2) % 4] + four[(i + 3) % 4];
        totals[i % 4] += own[i];
    }
    for (unsigned i = 0; i < width; i++) {
        state[i] = (uint32_t)((totals[i % 4] + own[i]) % in->modulus);
    }
}

static void internal_matrix(const ring *in, uint32_t *state, const uint32_t *diagonal,
                            unsigned width)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < width; i++) {
        sum += state[i];
    }
    for (unsigned i = 0; i < width; i++) {
        state[i] = (uint32_t)((sum + (uint64_t)diagonal[i] * state[i]) % in->modulus);
    }
}

static uint32_t sbox(const ring *in, uint32_t x, uint32_t constant)
{
    uint64_t p = in->modulus;
    uint64_t base = x + constant;
    uint64_t cube = base * base % p * base % p;
    return (uint32_t)(in->field == WEFT_BABYBEAR ? cube * cube % p * base % p : cube);
}

void plain_poseidon2(hash_choice choice, uint32_t *state, unsigned width)
{
    const ring *in = choice.in;
    const weft_poseidon2_info *info = weft_poseidon2_describe(in->field, width);
    const weft_poseidon2_constants *constants =
        width == 16 ? choice.constants.width_16 : choice.constants.width_24;
    constants = constants ? constants : &info->constants;
    external_matrix(in, state, width);
    for (int round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        for (unsigned i = 0; round == 4 && i < info->partial_rounds; i++) {
            state[0] = sbox(in, state[0], constants->partial[i]);
            internal_matrix(in, state, info->diagonal, width);
        }
        for (unsigned i = 0; i < width; i++) {
            state[i] = sbox(in, state[i], constants->full[round][i]);
        }
        external_matrix(in, state, width);
    }
}

unsigned sponge_width(weft_hash hash)
{
    return hash == WEFT_POSEIDON2_16 ? 16 : 24;
}

static void digest_words(hash_choice choice, uint32_t *digest, const uint32_t *words, size_t count,
                         unsigned width, unsigned rate)
{
    if (choice.hash == WEFT_BLAKE3) {
        plain_blake3(digest, words, count * sizeof *words);
        return;
    }
    if (choice.hash == WEFT_KECCAK) {
        plain_keccak_sponge(digest, words, count);
        return;
    }
    uint32_t state[WEFT_POSEIDON2_MAX_WIDTH] = {0};
    for (size_t i = 0; i < count; i++) {
        state[i % rate] = canonical_of(choice.in, words[i]);
        if ((i + 1) % rate == 0 || i + 1 == count) {
            plain_poseidon2(choice, state, width);
        }
    }
    for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
        digest[i] = montgomery_of(choice.in, state[i]);
    }
}

void hash_leaf(hash_choice choice, uint32_t *digest, const uint32_t *words, size_t count)
{
    unsigned width = sponge_width(choice.hash);
    digest_words(choice, digest, words, count, width, width - WEFT_DIGEST_WORDS);
}

void hash_pair(hash_choice choice, uint32_t *digest, const uint32_t *left, const uint32_t *right)
{
    uint32_t both[16];
    memcpy(both, left, DIGEST_BYTES);
    memcpy(both + WEFT_DIGEST_WORDS, right, DIGEST_BYTES);
    digest_words(choice, digest, both, 16, 16, 16);
}

static const weft_poseidon2_constants *random_rounds(const ring *in)
{
    if (random_one_in(2)) {
        return NULL;
    }
    weft_poseidon2_constants *made = keep(1, sizeof *made);
    memcpy(made, matrix_random(in, 1, sizeof *made / sizeof(uint32_t)).words, sizeof *made);
    return made;
}

weft_round_constants random_constants(const ring *in)
{
    weft_round_constants made = {.width_16 = random_rounds(in)};
    made.width_24 = random_rounds(in);
    return made;
}
