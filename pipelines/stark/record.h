/* The prover as a graph. */
#ifndef WEFT_PIPELINES_STARK_RECORD_H
#define WEFT_PIPELINES_STARK_RECORD_H

#include "pipelines/stark/proof.h"
#include "weft/commit.h"
#include "weft/ntt.h"

/* Its inputs, and the outputs from which the proof is put together. */
typedef struct stark_views {
    weft_source trace;
    weft_view public_values;
    weft_view largest;
    weft_view alpha, zeta;
    weft_view claims, final_polynomial, indices;
    weft_view ood_witness, batch_witness, query_witness;
    struct {
        weft_view cap, witness;
        weft_answers answers;
    } trees[MAX_TREES];
} stark_views;

void weft_stark_record(stark_views *views, weft_graph *graph, const stark_shape *shape,
                       weft_layout layout);

/* Reads a finished run, and prunes the paths. Free the storage in either case. */
weft_status weft_stark_collect(stark_proof *proof, const weft_run *run, const stark_views *views,
                               const stark_shape *shape, weft_error *error);

#endif
