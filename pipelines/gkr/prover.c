/* A prover for inputs in the caller's memory. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/gkr/record.h"

struct weft_gkr_prover {
    weft_gkr_options options; /* what they point to is in the graph, and is not read again */
    weft_plan *plan;
    gkr_recording recording;
    weft_layer *inputs;
    weft_view initial, final; /* states of the channel */
    weft_gkr_batch batch;
    weft_gkr_instance instances[];
};

static weft_view open_table(weft_graph *graph, const char *name, size_t rows, size_t columns,
                            bool packed)
{
    return packed && columns > 1 ? weft_input(graph, name, size_max(rows, PACKED_ROWS) * columns, 1)
                                 : weft_input(graph, name, rows, columns);
}

static weft_challenger open_channel(weft_graph *graph, weft_gkr_prover *prover)
{
    if (prover->batch.field == WEFT_M31) {
        prover->initial = weft_input(graph, "channel", WEFT_BLAKE2S_WORDS, 1);
        prover->final = weft_blake2s_open(graph, prover->initial);
        return (weft_challenger){.blake2s = prover->final};
    }
    prover->initial = weft_input(graph, "transcript", WEFT_TRANSCRIPT_WORDS, 1);
    const weft_channel *channel =
        weft_channel_open(graph, &prover->options.transcript, prover->initial);
    prover->final = weft_channel_state(channel);
    return (weft_challenger){.channel = channel};
}

static void record(weft_graph *graph, void *context)
{
    weft_gkr_prover *prover = context;
    const weft_gkr_batch *batch = &prover->batch;
    size_t degree = batch->extension_degree;
    prover->inputs = weft_graph_allocate(graph, batch->count, sizeof *prover->inputs);
    if (!weft_require_extension(graph, batch->field, degree, "GKR")) {
        return;
    }
    for (size_t i = 0; i < batch->count; i++) {
        weft_layer_kind kind = batch->instances[i].kind;
        size_t rows = two_to(batch->instances[i].variables);
        bool packed = prover->options.packed;
        prover->inputs[i] = (weft_layer){
            kind, open_table(graph, "numerators", rows, numerator_columns(kind, degree), packed),
            open_table(graph, "values", rows, degree, packed)};
    }
    weft_phase(graph, "circuits");
    weft_gkr_record_circuits(&prover->recording, graph, batch, prover->inputs, true);
    weft_phase(graph, "layers");
    weft_gkr_record_layers(&prover->recording, open_channel(graph, prover));
    weft_output(graph, prover->recording.views.proof);
    weft_output(graph, prover->recording.views.point);
    weft_output(graph, prover->recording.views.claims);
    weft_output(graph, prover->final);
}

weft_status weft_gkr_prover_create(weft_gkr_prover **prover, weft_runtime *runtime,
                                   const weft_gkr_batch *batch, const weft_gkr_options *options,
                                   weft_error *error)
{
    *prover = NULL;
    weft_gkr_sizes sizes;
    weft_status status = weft_gkr_measure(&sizes, batch, error);
    if (status) {
        return status;
    }
    if (batch->field != WEFT_M31 && options->transcript.field != batch->field) {
        return weft_fail(error, WEFT_INVALID, "GKR: the transcript is of another field");
    }
    size_t bytes = batch->count * sizeof *batch->instances;
    weft_gkr_prover *made = calloc(1, sizeof *made + bytes);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a prover");
    }
    made->options = *options;
    made->batch = *batch;
    made->batch.instances = memcpy(made->instances, batch->instances, bytes);
    status = weft_plan_record(&made->plan, runtime, record, made, error);
    if (status) {
        free(made);
        return status;
    }
    *prover = made;
    return WEFT_OK;
}

void weft_gkr_prover_destroy(weft_gkr_prover *prover)
{
    if (prover) {
        weft_plan_destroy(prover->plan);
        free(prover);
    }
}

const weft_plan *weft_gkr_prover_plan(const weft_gkr_prover *prover)
{
    return prover->plan;
}

static weft_status bind_inputs(weft_run *run, const weft_gkr_prover *prover,
                               const weft_gkr_input *inputs, weft_error *error)
{
    weft_status status = WEFT_OK;
    for (size_t i = 0; !status && i < prover->batch.count; i++) {
        weft_layer views = prover->inputs[i];
        if (!inputs[i].values || !inputs[i].numerators != !views.numerators.buffer) {
            return weft_fail(error, WEFT_INVALID, "GKR: input %zu needs values, and %s numerators",
                             i, views.numerators.buffer ? "also" : "no");
        }
        status = weft_run_bind(run, views.values, inputs[i].values, error);
        status =
            status ? status : weft_run_bind(run, views.numerators, inputs[i].numerators, error);
    }
    return status;
}

static weft_status accept_inputs(const weft_run *run, const weft_gkr_prover *prover,
                                 weft_error *error)
{
    for (size_t i = 0; i < prover->batch.count; i++) {
        weft_tile outside = weft_run_read(run, prover->recording.circuits[i].outside);
        for (size_t row = 0; row < outside.rows; row++) {
            if (outside.words[row]) {
                return weft_fail(error, WEFT_INVALID,
                                 "GKR: input %zu has a word that is not in the field", i);
            }
        }
    }
    return WEFT_OK;
}

static void read_rows(uint32_t *words, const weft_run *run, weft_view view)
{
    weft_tile tile = weft_run_read(run, view);
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++) {
            *words++ = tile.words[column * tile.stride + row];
        }
    }
}

weft_status weft_gkr_prove(weft_gkr_result result, weft_gkr_channel *channel,
                           weft_gkr_prover *prover, const weft_gkr_input *inputs,
                           const weft_observer *observer, weft_error *error)
{
    weft_run *run = NULL;
    weft_status status = weft_run_open(&run, prover->plan, error);
    status = status ? status : bind_inputs(run, prover, inputs, error);
    status = status ? status : weft_run_bind(run, prover->initial, (uint32_t *)channel, error);
    status = status ? status : weft_run_execute(run, observer, error);
    status = status ? status : accept_inputs(run, prover, error);
    if (!status) {
        read_rows(result.proof, run, prover->recording.views.proof);
        read_rows(result.point, run, prover->recording.views.point);
        read_rows(result.claims, run, prover->recording.views.claims);
        read_rows((uint32_t *)channel, run, prover->final);
    }
    weft_run_close(run);
    return status;
}
