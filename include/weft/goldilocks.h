/* Goldilocks, p = 2^64 - 2^32 + 1, and the Merkle oracle of zkSync's Boojum over it.
 *
 * The blocks are those of weft/ntt.h and weft/commit.h, given a domain and a hasher from here. In
 * a view an element is two rows, the low word first, so a column of n elements has 2n rows and is
 * an array of uint64_t. Elements are canonical. Only a source may hold any 64 bits, as Boojum's
 * memory does: they stand for their remainder, and its `largest` is 0. */
#ifndef WEFT_GOLDILOCKS_H
#define WEFT_GOLDILOCKS_H

#include "weft/commit.h"
#include "weft/ntt.h"

#define WEFT_GOLDILOCKS_MODULUS UINT64_C(0xffffffff00000001)
#define WEFT_GOLDILOCKS_GENERATOR 7 /* also the shift of Boojum's cosets */
#define WEFT_GOLDILOCKS_MAX_LOG_SIZE 28
#define WEFT_GOLDILOCKS_SPONGE_WIDTH 12

/* For up to 2^log_size elements in a column. Only the blocks of weft/ntt.h take it. */
WEFT_API weft_domain *weft_goldilocks_domain_open(weft_graph *graph, unsigned log_size);

/* Columns of `elements` each, one after another. */
WEFT_API weft_source weft_goldilocks_source_open(weft_graph *graph, const char *name,
                                                 size_t elements, size_t columns);

/* Boojum's Poseidon2 sponge. With it a tree's shape counts rows of elements, and a leaf has the
 * rows of one column after those of another. Each column of weft_answers is an array: of the leaf's
 * elements, and of the path's digests. */
WEFT_API const weft_hasher *weft_goldilocks_hasher_open(weft_graph *graph);

typedef struct weft_goldilocks_digest {
    uint64_t elements[WEFT_DIGEST_WORDS / 2];
} weft_goldilocks_digest;

/* Reads a digest from each row of a tile, such as a tree's cap. */
WEFT_API void weft_goldilocks_read_digests(weft_goldilocks_digest *digests, weft_tile tile);

/* In place, from any values to canonical ones. */
WEFT_API void weft_goldilocks_permute(uint64_t state[WEFT_GOLDILOCKS_SPONGE_WIDTH]);

/* What a verifier knows of a tree. Leaves and nodes are hashed alike, with no lengths, so these
 * sizes must come from the protocol and never from the proof. */
typedef struct weft_goldilocks_commitment {
    const weft_goldilocks_digest *cap;
    size_t cap_size;      /* a power of two */
    size_t leaves;        /* likewise, and no fewer */
    size_t leaf_elements; /* of all matrices, which must be of one height */
} weft_goldilocks_commitment;

typedef struct weft_goldilocks_opening {
    size_t index;
    const uint64_t *leaf;
    size_t leaf_elements;
    const weft_goldilocks_digest *path; /* from the leaf up, without the cap */
    size_t path_length;
} weft_goldilocks_opening;

/* WEFT_REJECTED unless the opening is true, and all of it canonical. It needs no runtime. */
WEFT_API weft_status weft_goldilocks_verify(const weft_goldilocks_commitment *commitment,
                                            const weft_goldilocks_opening *opening,
                                            weft_error *error);

#endif
