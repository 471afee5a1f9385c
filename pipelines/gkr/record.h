/* The graph of a batch's prover, in two parts. */
#ifndef WEFT_PIPELINES_GKR_RECORD_H
#define WEFT_PIPELINES_GKR_RECORD_H

#include "pipelines/gkr/circuit.h"
#include "weft/gkr.h"

typedef struct gkr_recording {
    weft_graph *graph;
    table_target target;
    weft_gkr_batch batch;
    weft_gkr_sizes sizes;
    gkr_circuit *circuits;
    weft_challenger challenger;
    weft_gkr_views views;
    weft_view roster;
    bool whole;     /* it is all one round */
    size_t written; /* rows of the proof */
} gkr_recording;

/* For a batch that weft_gkr_measure accepts. With `checked`, each circuit gets its `outside`. */
void weft_gkr_record_circuits(gkr_recording *self, weft_graph *graph, const weft_gkr_batch *batch,
                              const weft_layer *inputs, bool checked);
void weft_gkr_record_layers(gkr_recording *self, weft_challenger challenger);

#endif
