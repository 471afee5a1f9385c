/* One instance of GKR in a graph: its circuit's layers, and their tables from round to round. */
#ifndef WEFT_PIPELINES_GKR_CIRCUIT_H
#define WEFT_PIPELINES_GKR_CIRCUIT_H

#include "tasks/multilinear.h"

/* The coefficients of a round's polynomial. */
#define POLYNOMIAL_ROWS 4

/* A layer's rounds take about this many times the work of its gates. */
#define ROUNDS_PER_GATE 4

/* A buffer of at least this many rows is packed; its quarters then start on whole groups. */
#define FEWEST_PACKED_ROWS ((size_t)4 * PACKED_ROWS)

/* A layer, or what some rounds have left of it. On several GPUs a large one is cut into shards, by
 * the bits of a row's number that follow the first few. Each is a column of the views. Gates join
 * rows by the last bit and rounds by the first, so neither looks beyond a shard. */
typedef struct gkr_table {
    weft_layer layer;
    size_t rows; /* of a shard */
    size_t shards;
    bool own; /* so that rounds may overwrite its high half */
} gkr_table;

typedef struct gkr_circuit {
    table_target target;
    unsigned variables;
    unsigned sharded_rounds; /* the bits before a shard's number */
    /* By their variables. The gates' outputs are as the layer before them is sharded. */
    gkr_table layers[WEFT_MAX_VARIABLES + 1], outputs[WEFT_MAX_VARIABLES + 1];
    weft_view outside; /* a column, which is all zeros if the input has only elements */
} gkr_circuit;

/* An input in the layout of kernels/multilinear/kernels.h. */
typedef struct gkr_input {
    weft_layer layer;
    unsigned variables;
    bool checked;
} gkr_input;

static inline size_t claims_of(weft_layer_kind kind)
{
    return kind == WEFT_GRAND_PRODUCT ? 1 : 2;
}

gkr_table weft_gkr_table(weft_graph *graph, weft_layer_kind kind, size_t rows, size_t shards,
                         size_t degree);

/* Part `index` of `count` of one shard. */
weft_layer weft_shard_part(const gkr_table *table, size_t shard, size_t index, size_t count);

/* Evaluates the circuit, and writes its output to `claims`. */
void weft_circuit_record(gkr_circuit *circuit, weft_graph *graph, table_target target,
                         gkr_input input, weft_view claims);

/* What the instances have in common in one round. */
typedef struct gkr_round {
    weft_view weights[3];
    weft_view lambda, challenge;
} gkr_round;

/* The arguments for a whole shard, in a round of the layer with this many variables. */
gates_arguments weft_round_shape(const gkr_circuit *circuit, unsigned variables, unsigned round);

/* Writes two sums, after replacing the layer by what the last challenge makes of it. */
void weft_round_record(weft_graph *graph, weft_view sums, gkr_circuit *circuit, unsigned variables,
                       unsigned round, const gkr_round *shared);

#endif
