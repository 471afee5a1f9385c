/* The prover as a graph. */
#ifndef WEFT_PIPELINES_STARK_RECORD_H
#define WEFT_PIPELINES_STARK_RECORD_H

#include "pipelines/stark/key.h"
#include "pipelines/stark/proof.h"
#include "pipelines/stark/witness.h"

/* Its inputs, and the outputs from which the proof is put together. */
typedef struct stark_views {
    witness_inputs inputs;
    weft_view lookup_alpha, lookup_beta, alpha, zeta;
    weft_view *totals; /* of each table; they belong to the graph */
    weft_view claims[LOG_HEIGHTS];
    weft_view final_polynomial, indices;
    weft_view lookup_witness, ood_witness, batch_witness, query_witness;
    struct {
        weft_view cap, witness;
        weft_answers answers;
    } trees[MAX_TREES];
} stark_views;

/* Of the traces it takes the layouts. `key` is NULL without preprocessed columns. */
void weft_stark_record(stark_views *views, weft_graph *graph, const stark_shape *shape,
                       const weft_trace *traces, const prover_key *key);

/* Reads a finished run, and prunes the paths. Free the storage in either case. */
weft_status weft_stark_collect(stark_proof *proof, const weft_run *run, const stark_views *views,
                               const stark_shape *shape, weft_error *error);

/* What the files that record it share. */

typedef struct recorder {
    committer base;
    stark_views *views;
    const weft_channel *channel;
    commitment committed[TREE_FRI];
} recorder;

void weft_record_cap(const recorder *self, size_t index, const weft_tree *tree);
weft_view weft_record_challenge(const recorder *self);
weft_view weft_record_work(const recorder *self, int bits);

/* Cuts a table's quotient into chunks, and writes their extensions. */
void weft_record_chunks(const recorder *self, size_t table, weft_view quotient);

/* Opens every commitment at zeta, and proves that with FRI. */
void weft_record_opening(const recorder *self);

#endif
