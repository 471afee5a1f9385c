/* The commitment to the preprocessed columns, which a prover makes once for all its plans. */
#ifndef WEFT_PIPELINES_STARK_KEY_H
#define WEFT_PIPELINES_STARK_KEY_H

#include "pipelines/stark/commitment.h"

/* Its buffers stay where the run that made them left them. */
typedef struct prover_key {
    weft_stark_key digest;
    key_views views;
    weft_plan *plan;
    weft_run *run;
    struct prover_key *next;
} prover_key;

weft_status weft_key_create(prover_key **key, weft_runtime *runtime, const stark_shape *shape,
                            weft_error *error);
void weft_key_destroy(prover_key *key);

/* Whether a key is for these parameters. */
bool weft_key_suits(const weft_stark_key *key, const stark_shape *shape);

/* The key's views in another graph, which the key must outlive. */
key_views weft_key_borrow(weft_graph *graph, const prover_key *key, const stark_shape *shape);

#endif
