/* Committing to the tables' matrices, and the commitment to their preprocessed columns. */
#ifndef WEFT_PIPELINES_STARK_COMMITMENT_H
#define WEFT_PIPELINES_STARK_COMMITMENT_H

#include "pipelines/stark/shape.h"
#include "weft/commit.h"
#include "weft/fill.h"
#include "weft/ntt.h"

/* What all the steps of one graph share. */
typedef struct committer {
    weft_graph *graph;
    const stark_shape *shape;
    weft_domain *domain;
    const weft_hasher *hasher;
    weft_generator *generator; /* NULL where salts are zeros, or there are none */
} committer;

committer weft_committer_open(weft_graph *graph, const stark_shape *shape, weft_view seed);

/* The matrices of one height lie side by side in one buffer, each followed by its salts. */
typedef struct commitment {
    size_t index; /* of the tree */
    weft_view heights[LOG_HEIGHTS];
    const weft_tree *tree;
} commitment;

commitment weft_commitment_open(const committer *self, size_t tree);

/* A matrix's extension: what is committed, and any further cosets that the quotient needs. */
weft_view weft_extension_of(const committer *self, const commitment *in,
                            const matrix_shape *matrix);

/* Room for a matrix's values on the trace's rows; and with hiding, after those, on the points
 * between them. */
weft_view weft_values_of(const committer *self, const matrix_shape *matrix);

/* Salts the matrices, once they are written, and grows the tree. */
void weft_commitment_close(const committer *self, commitment *made);

/* The preprocessed columns. */
typedef struct key_views {
    commitment committed;
    weft_view *values; /* of each table; they belong to the graph */
} key_views;

key_views weft_record_key(weft_graph *graph, const stark_shape *shape);

/* The same on the calling thread, for the words of the cap alone. */
weft_status weft_compute_key(uint32_t *cap, const stark_shape *shape, weft_error *error);

#endif
