/* A proof in memory, and its file. */
#ifndef WEFT_PIPELINES_LOOKUP_PROOF_H
#define WEFT_PIPELINES_LOOKUP_PROOF_H

#include "pipelines/lookup/shape.h"
#include "pipelines/whir/proof.h"

typedef struct lookup_proof {
    uint32_t *roots[SIDES];
    uint32_t *witness;
    uint32_t *gkr;
    whir_proof openings[SIDES];
} lookup_proof;

typedef struct lookup_header {
    char magic[4];
    uint8_t version, field, hash, security;
    uint32_t rows;
    uint8_t table[8]; /* the start of its digest, only to tell a user what is wrong */
} lookup_header;

weft_status weft_lookup_encode(weft_proof *encoded, const lookup_shape *shape, lookup_proof *proof,
                               weft_error *error);

/* The shape that a file's header claims, for this table. */
weft_status weft_lookup_read_header(lookup_shape *shape, const weft_lookup_table *table,
                                    const uint8_t *bytes, size_t size, weft_error *error);

/* Reads what follows the header. `storage` has room for `size` bytes. */
weft_status weft_lookup_decode(lookup_proof *proof, uint32_t *storage, const lookup_shape *shape,
                               const uint8_t *bytes, size_t size, weft_error *error);

#endif
