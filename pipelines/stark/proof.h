/* A proof in memory, and its bytes. Elements are Montgomery forms, coefficient after coefficient.
 */
#ifndef WEFT_PIPELINES_STARK_PROOF_H
#define WEFT_PIPELINES_STARK_PROOF_H

#include "pipelines/common/pruning.h"
#include "pipelines/stark/shape.h"

typedef struct tree_proof {
    uint32_t *cap;     /* that of the preprocessed columns is the key's, and is not sent */
    uint32_t *witness; /* of the work after a FRI commitment */
    /* For each query the leaf, with its salts. Of a FRI leaf, the queried element is left out. */
    uint32_t *values;
    /* The digests that the leaves do not give: level by level, from left to right. */
    uint32_t *siblings;
    size_t sibling_count;
} tree_proof;

typedef struct stark_proof {
    tree_proof trees[MAX_TREES];
    uint32_t *claims;
    uint32_t *totals; /* of the lookups of each table that has any */
    uint32_t *final_polynomial;
    uint32_t *lookup_witness, *ood_witness, *batch_witness, *query_witness;
    uint32_t *storage; /* of all the above; free it */
} stark_proof;

/* The words of a leaf that the proof holds. */
size_t weft_sent_words(const stark_shape *shape, size_t tree);

/* The leaf of a tree that a query's index selects. */
size_t weft_leaf_of(const stark_shape *shape, size_t tree, uint32_t index);

/* Which element of a FRI leaf the index selects. */
size_t weft_place_in_leaf(const stark_shape *shape, size_t tree, uint32_t index);

tree_queries weft_queries_of(const stark_shape *shape, size_t tree, const uint32_t *indices);

/* A header has these, and one for each table. */
#define PROOF_HEADER_BYTES 22

/* Writes the header and Plonky3's bytes. */
weft_status weft_proof_encode(weft_proof *encoded, const stark_shape *shape, stark_proof *proof,
                              weft_error *error);

/* Reads Plonky3's bytes, which must have exactly this shape. Free the storage in either case. */
weft_status weft_proof_decode(stark_proof *proof, const stark_shape *shape, const uint8_t *bytes,
                              size_t size, weft_error *error);

/* Finds the heights that Plonky3's bytes claim. False if they end otherwise. */
bool weft_proof_rows(size_t *rows, const weft_air *air, const uint8_t *bytes, size_t size);

void weft_header_encode(uint8_t *header, const stark_shape *shape);

/* Fills in the heights, the hash and each WEFT_AUTO of info->parameters, and rejects what differs
 * from the rest. */
weft_status weft_header_decode(weft_proof_info *info, const weft_air_info *air,
                               const uint8_t *bytes, size_t size, weft_error *error);

#endif
