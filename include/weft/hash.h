/* The hashes of Merkle trees and transcripts. */
#ifndef WEFT_HASH_H
#define WEFT_HASH_H

#include "weft/field.h"

/* A digest is 32 bytes of BLAKE3 or Keccak, or 8 field elements. */
#define WEFT_DIGEST_WORDS 8

/* Poseidon2 trees always compress with width 16. The width here is that of the sponge over a leaf,
 * or of a transcript's duplex; the rate is 8 less.
 *
 * Keccak trees are Plonky3's: a sponge over Keccak-f[1600] that overwrites a rate of 17 words of 64
 * bits, each of two elements, and has no padding. A Keccak transcript hashes with Keccak-256. */
typedef enum weft_hash {
    WEFT_BLAKE3 = 0,
    WEFT_POSEIDON2_16 = 1,
    WEFT_POSEIDON2_24 = 2,
    WEFT_KECCAK = 3,
    WEFT_HASH_COUNT
} weft_hash;

#define WEFT_POSEIDON2_FULL_ROUNDS 8
#define WEFT_POSEIDON2_MAX_PARTIAL_ROUNDS 23
#define WEFT_POSEIDON2_MAX_WIDTH 24

/* Canonical round constants for one width. Entries past the width or the rounds are ignored. */
typedef struct weft_poseidon2_constants {
    uint32_t full[WEFT_POSEIDON2_FULL_ROUNDS][WEFT_POSEIDON2_MAX_WIDTH];
    uint32_t partial[WEFT_POSEIDON2_MAX_PARTIAL_ROUNDS];
} weft_poseidon2_constants;

/* The caller's round constants, copied by the call that takes them; NULL for the standard ones. */
typedef struct weft_round_constants {
    const weft_poseidon2_constants *width_16;
    const weft_poseidon2_constants *width_24;
} weft_round_constants;

/* Poseidon2 is: the external matrix; 4 full rounds; the partial rounds; 4 full rounds. The internal
 * matrix is all ones plus diag(diagonal). */
typedef struct weft_poseidon2_info {
    unsigned sbox_degree;
    unsigned partial_rounds;
    uint32_t diagonal[WEFT_POSEIDON2_MAX_WIDTH]; /* canonical */
    weft_poseidon2_constants constants;          /* the standard ones, from the Grain generator */
} weft_poseidon2_info;

/* Returns NULL unless the field is known and the width is 16 or 24. */
WEFT_API const weft_poseidon2_info *weft_poseidon2_describe(weft_field field, unsigned width);

/* "blake3", "poseidon2-16", "poseidon2-24" or "keccak"; NULL for an unknown hash. */
WEFT_API const char *weft_hash_name(weft_hash hash);

/* Whether its digests are field elements, and its transcript is a duplex. */
WEFT_API bool weft_hash_is_poseidon2(weft_hash hash);

#endif
