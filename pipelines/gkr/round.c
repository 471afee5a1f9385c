/* One instance's part in a round of a layer's sumcheck. */
#include "pipelines/gkr/circuit.h"

gates_arguments weft_round_shape(const gkr_circuit *circuit, unsigned variables, unsigned round)
{
    const gkr_table *table = &circuit->layers[variables];
    gates_arguments shape = {circuit->target, table->layer.kind, round,
                             .gates = (uint32_t)(two_to(variables - 2 - round))};
    if (table->shards > 1 && round < circuit->sharded_rounds) {
        shape.gates /= table->shards;
        shape.shard_bits = log2_of(table->shards);
        shape.shard_shift = variables - circuit->sharded_rounds - shape.shard_bits - 1 - LOG_CHUNK;
    }
    return shape;
}

/* Where a round puts the table with a variable fixed. If it can, that is the table's own high half:
 * it has just been read, and the layer below still needs the low one. The last sharded round puts
 * the shards together. */
static gkr_table room_to_fix(weft_graph *graph, const gkr_circuit *circuit, const gkr_table *from,
                             unsigned round)
{
    size_t rows = from->rows / 2;
    weft_layer_kind kind =
        from->layer.kind == WEFT_LOGUP_MULTIPLICITIES ? WEFT_LOGUP_GENERIC : from->layer.kind;
    size_t degree = circuit->target.degree;
    if (from->shards > 1 && round + 1 == circuit->sharded_rounds) {
        gkr_table whole = weft_gkr_table(graph, kind, rows * from->shards, 1, degree);
        whole.own = false; /* it lies on all the GPUs */
        return whole;
    }
    if (!from->own || from->rows == FEWEST_PACKED_ROWS) {
        return weft_gkr_table(graph, kind, rows, from->shards, degree);
    }
    return (gkr_table){layer_part(from->layer, 1, 2), rows, from->shards, true};
}

/* Tile t of `tiles`, in part `index` of `count` of a table. A shard is a tile. */
static weft_layer tile_of(const gkr_table *table, size_t index, size_t count, size_t t,
                          size_t tiles)
{
    return table->shards > 1 ? weft_shard_part(table, t, index, count)
                             : layer_part(table->layer, index * tiles + t, count * tiles);
}

void weft_round_record(weft_graph *graph, weft_view sums, gkr_circuit *circuit, unsigned variables,
                       unsigned round, const gkr_round *shared)
{
    gates_arguments shape = weft_round_shape(circuit, variables, round);
    gkr_table from = circuit->layers[variables];
    gkr_table to = round ? room_to_fix(graph, circuit, &from, round) : from;
    size_t tiles = from.shards;
    if (!weft_graph_machine(graph)->gpus) {
        tiles = weft_round_tiles(graph, weft_gate_sums_cost(&shape), shape.gates >> LOG_CHUNK);
        shape.gates /= tiles;
    }
    weft_view partial =
        tiles > 1 ? weft_buffer(graph, "partial sums", 2 * tiles, sums.columns) : sums;
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[GATES_VIEWS] = {[GATES_WEIGHTS] = shared->weights[0],
                                        shared->weights[1],
                                        shared->weights[2],
                                        [GATES_LAMBDA] = shared->lambda,
                                        [GATES_CHALLENGE] = round ? shared->challenge : NO_VIEW,
                                        [GATES_SUMS] = weft_row_part(partial, t, tiles)};
        for (size_t part = 0, parts = round ? 4 : 2; part < parts; part++) {
            weft_layer given = tile_of(&from, part, parts, t, tiles);
            views[GATES_VALUES + part] = given.values;
            views[GATES_NUMERATORS + part] = given.numerators;
        }
        for (size_t half = 0; round && half < 2; half++) {
            weft_layer fixed = tile_of(&to, half, 2, t, tiles);
            views[GATES_FIXED_VALUES + half] = fixed.values;
            views[GATES_FIXED_NUMERATORS + half] = fixed.numerators;
        }
        if (!round) {
            weft_layer outputs = tile_of(&circuit->outputs[variables], 0, 2, t, tiles);
            views[GATES_OUTPUTS] = outputs.values;
            views[GATES_OUTPUTS + 1] = outputs.numerators;
        }
        if (from.shards > 1) {
            shape.shard = (unsigned)t;
        } else {
            shape.first_chunk = (uint32_t)(t * shape.gates >> LOG_CHUNK);
        }
        weft_gate_sums(graph, views, &shape);
    }
    if (tiles > 1) {
        weft_total(graph, circuit->target, sums, partial);
    }
    circuit->layers[variables] = to;
}
