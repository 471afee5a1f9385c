/* Evaluating an instance's circuit, from the input to the output. */
#include "pipelines/gkr/circuit.h"

#include "graph/graph.h"

/* A tile goes through up to this many layers while it is in the cache. */
#define TILE_DEPTH 5
#define MOST_TILES 1024

/* A shard's runs of rows hold whole chunks of gates. */
#define FEWEST_SHARD_BITS (LOG_CHUNK + 1)
#define FEWEST_SHARDED_ROUNDS 2
#define MOST_SHARDED_ROUNDS 8

static weft_view table_buffer(weft_graph *graph, const char *name, size_t rows, size_t shards,
                              size_t columns)
{
    return rows < FEWEST_PACKED_ROWS ? weft_buffer(graph, name, rows, columns)
                                     : weft_buffer(graph, name, rows * columns, shards);
}

gkr_table weft_gkr_table(weft_graph *graph, weft_layer_kind kind, size_t rows, size_t shards,
                         size_t degree)
{
    size_t columns = numerator_columns(kind, degree);
    weft_layer layer = {kind, table_buffer(graph, "numerators", rows, shards, columns),
                        table_buffer(graph, "values", rows, shards, degree)};
    /* Numerators in the base field have no room for what a round makes of them. */
    return (gkr_table){layer, rows, shards, kind != WEFT_LOGUP_MULTIPLICITIES};
}

weft_layer weft_shard_part(const gkr_table *table, size_t shard, size_t index, size_t count)
{
    weft_layer layer = table->layer;
    if (table->shards > 1) {
        layer.numerators = weft_columns(layer.numerators, shard, 1);
        layer.values = weft_columns(layer.values, shard, 1);
    }
    return layer_part(layer, index, count);
}

/* A copy with the same rows, in `parts` tasks. One of the two is packed, and only it has shards. */
static gkr_table arranged(weft_graph *graph, const gkr_circuit *circuit, const gkr_table *from,
                          size_t shards, size_t parts)
{
    size_t rows = from->rows * from->shards;
    weft_layer_kind kind = from->layer.kind;
    gkr_table to = weft_gkr_table(graph, kind, rows / shards, shards, circuit->target.degree);
    unsigned shard_bits = log2_of(size_max(shards, from->shards));
    arrange_arguments how = {circuit->target, (uint32_t)(rows / parts),
                             log2_of(rows) - circuit->sharded_rounds - shard_bits,
                             from->shards == 1 && rows >= FEWEST_PACKED_ROWS};
    for (size_t p = 0; p < parts; p++) {
        weft_layer source = layer_part(from->layer, p, parts);
        weft_layer destination = layer_part(to.layer, p, parts);
        weft_arrange(graph, destination.values, source.values, how);
        if (source.numerators.buffer) {
            arrange_arguments numerators = how;
            numerators.target.degree = numerator_columns(kind, how.target.degree);
            weft_arrange(graph, destination.numerators, source.numerators, numerators);
        }
    }
    return to;
}

static double layer_cost(const gkr_circuit *circuit, weft_layer_kind kind, unsigned variables)
{
    return weft_gate_cost(kind, circuit->target.degree) * (double)two_to(variables - 1);
}

/* The variables of the smallest layer whose rounds keep one GPU busy for a grain, if it can be
 * sharded. */
static unsigned smallest_sharded(const weft_graph *graph, const gkr_circuit *circuit,
                                 weft_layer_kind kind)
{
    const weft_machine *machine = weft_graph_machine(graph);
    unsigned variables =
        FEWEST_SHARDED_ROUNDS + log2_of(weft_gpu_slices(machine)) + FEWEST_SHARD_BITS;
    for (; variables <= WEFT_MAX_VARIABLES; variables++) {
        double operations = ROUNDS_PER_GATE * layer_cost(circuit, kind, variables);
        if (weft_gpu_seconds((weft_cost){operations, operations, 0}) >= machine->grain) {
            break;
        }
    }
    return machine->gpus > 1 && !graph->round_depth ? variables : WEFT_MAX_VARIABLES + 1;
}

/* CPUs read an input where it lies. A GPU gets a copy, so that each part is uploaded once. */
static gkr_table take_input(weft_graph *graph, const gkr_circuit *circuit, gkr_input input,
                            size_t shards)
{
    gkr_table given = {input.layer, two_to(input.variables), 1, false};
    unsigned gpus = weft_graph_machine(graph)->gpus;
    if (given.rows < FEWEST_PACKED_ROWS) {
        bool packed = input.layer.values.columns == 1;
        return packed ? arranged(graph, circuit, &given, 1, 1) : given;
    }
    if (!gpus) {
        return given;
    }
    size_t limit = shards > 1  ? two_to(circuit->sharded_rounds)
                   : gpus == 1 ? given.rows / FEWEST_PACKED_ROWS
                               : 1;
    double operations = ROUNDS_PER_GATE * layer_cost(circuit, input.layer.kind, input.variables);
    size_t parts = size_max(weft_task_count(graph, operations, limit), size_min(shards, limit));
    gkr_table copy = arranged(graph, circuit, &given, shards, parts);
    /* Parts of a shard were written on other GPUs, and writing there again would fetch them. */
    copy.own &= shards == 1;
    return copy;
}

static size_t tiles_for(const weft_graph *graph, const gkr_circuit *circuit, unsigned variables)
{
    const weft_machine *machine = weft_graph_machine(graph);
    const gkr_table *table = &circuit->layers[variables];
    if (machine->gpus) {
        return table->shards;
    }
    double gate = weft_gate_cost(table->layer.kind, circuit->target.degree);
    size_t limit = size_min(table->rows / (2 * FEWEST_PACKED_ROWS), MOST_TILES);
    size_t tiles = weft_task_count(graph, gate * (double)table->rows, limit);
    size_t bytes =
        table->rows * claims_of(table->layer.kind) * circuit->target.degree * sizeof(uint32_t);
    while (2 * tiles <= limit && bytes / tiles > machine->private_cache) {
        tiles *= 2;
    }
    return tiles;
}

/* Takes each tile from the layer of `top` variables down to that of `bottom`. */
static void descend(weft_graph *graph, gkr_circuit *circuit, unsigned top, unsigned bottom,
                    size_t tiles, weft_view outside)
{
    size_t parts = tiles / circuit->layers[top].shards;
    for (size_t t = 0; t < tiles; t++) {
        weft_round_begin(graph);
        for (unsigned variables = top; variables > bottom; variables--) {
            const gkr_table *out = &circuit->outputs[variables];
            weft_evaluate_gates(graph, circuit->target, weft_shard_part(out, t, t % parts, parts),
                                weft_shard_part(&circuit->layers[variables], t, t % parts, parts),
                                out->rows / parts,
                                variables == top ? weft_rows(outside, t, 1) : NO_VIEW);
        }
        weft_round_end(graph);
    }
}

void weft_circuit_record(gkr_circuit *circuit, weft_graph *graph, table_target target,
                         gkr_input input, weft_view claims)
{
    circuit->target = target;
    circuit->variables = input.variables;
    weft_layer_kind kind = claims.rows == 1 ? WEFT_GRAND_PRODUCT : WEFT_LOGUP_GENERIC;
    unsigned sharded = smallest_sharded(graph, circuit, kind);
    size_t shards = input.variables >= sharded ? weft_gpu_slices(weft_graph_machine(graph)) : 1;
    if (shards > 1) {
        circuit->sharded_rounds =
            size_min(sharded - log2_of(shards) - FEWEST_SHARD_BITS, MOST_SHARDED_ROUNDS);
    }
    circuit->layers[input.variables] = take_input(graph, circuit, input, shards);
    weft_layer last = {kind, weft_rows(claims, 0, claims.rows - 1),
                       weft_rows(claims, claims.rows - 1, 1)};

    for (unsigned top = input.variables, bottom = 0; top && !graph->status; top = bottom) {
        size_t tiles = tiles_for(graph, circuit, top);
        shards = circuit->layers[top].shards;
        if (shards > 1) {
            bottom = sharded - 1;
        } else if (tiles > 1) {
            size_t room = circuit->layers[top].rows / tiles / FEWEST_PACKED_ROWS;
            bottom = top - size_min(log2_of(room), TILE_DEPTH);
        } else {
            bottom = 0;
        }
        for (unsigned variables = top; variables > bottom; variables--) {
            size_t rows = circuit->layers[variables].rows / 2;
            circuit->layers[variables - 1] = circuit->outputs[variables] =
                variables > 1 ? weft_gkr_table(graph, kind, rows, shards, target.degree)
                              : (gkr_table){last, 1, 1, false};
        }
        bool checks = input.checked && top == input.variables;
        if (checks) {
            circuit->outside = weft_output(graph, weft_buffer(graph, "outside", tiles, 1));
        }
        descend(graph, circuit, top, bottom, tiles, checks ? circuit->outside : NO_VIEW);
        if (shards > 1) {
            circuit->layers[bottom] = arranged(graph, circuit, &circuit->layers[bottom], 1, 1);
        }
    }
}
