/* The argument as a graph, and the proof that a run of it leaves. */
#ifndef WEFT_PIPELINES_LOOKUP_RECORD_H
#define WEFT_PIPELINES_LOOKUP_RECORD_H

#include "pipelines/lookup/shape.h"
#include "tasks/tables.h"

typedef struct lookup_witness {
    const weft_whir *committed[SIDES]; /* to the values' stack, and to the multiplicities */
    row_stack stacks[SIDES];
    weft_view multiplicities;
} lookup_witness;

typedef struct lookup_views {
    weft_view roots[SIDES], witness, gkr;
    const weft_whir_opening *openings[SIDES];
} lookup_views;

lookup_views weft_lookup_argue(weft_graph *graph, const lookup_shape *shape,
                               const lookup_witness *witness);

weft_status weft_lookup_collect(weft_proof *proof, const weft_run *run, const lookup_views *views,
                                const lookup_shape *shape, weft_error *error);

#endif
