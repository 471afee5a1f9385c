/* BLAKE3, Keccak and Poseidon2 as their specifications give them. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_HASH_H
#define WEFT_TESTS_SUPPORT_REFERENCE_HASH_H

#include "tests/support/reference/field.h"
#include "weft/hash.h"

typedef struct hash_choice {
    const ring *in;
    weft_hash hash;
    weft_round_constants constants;
} hash_choice;

void plain_blake3(uint32_t digest[WEFT_DIGEST_WORDS], const void *bytes, size_t size);
void plain_keccak256(uint32_t digest[WEFT_DIGEST_WORDS], const void *bytes, size_t size);

/* Plonky3's sponge of Keccak trees. */
void plain_keccak_sponge(uint32_t digest[WEFT_DIGEST_WORDS], const uint32_t *words, size_t count);

/* Of canonical values. The standard constants and the diagonal are the library's. */
void plain_poseidon2(hash_choice choice, uint32_t *state, unsigned width);

unsigned sponge_width(weft_hash hash);

/* These two take and give words as a graph holds them, so elements are Montgomery forms. */
void hash_leaf(hash_choice choice, uint32_t *digest, const uint32_t *words, size_t count);
void hash_pair(hash_choice choice, uint32_t *digest, const uint32_t *left, const uint32_t *right);

/* The standard constants, or random ones, for each width. */
weft_round_constants random_constants(const ring *in);

#endif
