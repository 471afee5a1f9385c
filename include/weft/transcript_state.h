/* The state of a transcript, as a caller imports and exports it. */
#ifndef WEFT_TRANSCRIPT_STATE_H
#define WEFT_TRANSCRIPT_STATE_H

#include "weft/hash.h"

/* A duplex keeps what it has observed in the first words of its sponge, and samples from the end
 * of the rate downwards. */
typedef struct weft_duplex_state {
    uint32_t sponge[WEFT_POSEIDON2_MAX_WIDTH]; /* Montgomery forms */
    uint32_t observed;                         /* elements since the last permutation */
    uint32_t available;                        /* elements left to sample */
} weft_duplex_state;

/* A hash part-way through a message, which starts with the previous digest. */
typedef struct weft_byte_state {
    union {
        uint32_t chaining[23]
                         [WEFT_DIGEST_WORDS]; /* BLAKE3: each finished subtree, the open chunk */
        uint32_t sponge[50];                  /* Keccak */
    };
    uint32_t block[16]; /* BLAKE3's open block, or the digest that is being sampled */
    uint32_t length;    /* bytes of the message so far; for Keccak, of its open block */
    uint32_t available; /* bytes of the digest left to sample */
} weft_byte_state;

/* Plain words. All zeros is an empty transcript. In a graph it is a buffer of one column. */
typedef union weft_transcript_state {
    weft_byte_state bytes;
    weft_duplex_state duplex;
} weft_transcript_state;

#define WEFT_TRANSCRIPT_WORDS (sizeof(weft_transcript_state) / sizeof(uint32_t))

#endif
