#include "pipelines/lookup/record.h"

#include <stdlib.h>

#include "pipelines/common/rows.h"
#include "pipelines/lookup/proof.h"

static const weft_channel *open_channel(weft_graph *graph, const lookup_shape *shape)
{
    weft_transcript start;
    weft_error error;
    weft_status status = weft_lookup_start(&start, shape, &error);
    if (status) {
        weft_graph_fail(graph, status, "%s", error.message);
        return NULL;
    }
    weft_transcript_config config = weft_lookup_transcript(shape);
    return weft_channel_open(
        graph, &config,
        weft_constant(graph, "seed", (uint32_t *)&start.state, WEFT_TRANSCRIPT_WORDS, 1));
}

/* A row's fingerprint is alpha plus the stack with its columns' variables fixed to beta. So what
 * GKR claims of the fingerprints is a claim of the stack at one point. */
lookup_views weft_lookup_argue(weft_graph *graph, const lookup_shape *shape,
                               const lookup_witness *witness)
{
    weft_field field = shape->parameters.field;
    unsigned log_columns = shape->values.log_columns;
    const weft_channel *channel = open_channel(graph, shape);
    lookup_views views = {0};
    weft_phase(graph, "fingerprints");
    for (size_t side = 0; side < SIDES; side++) {
        weft_whir_observe(graph, channel, witness->committed[side]);
        views.roots[side] = weft_whir_cap(witness->committed[side]);
    }
    views.witness = weft_output(graph, weft_grind(graph, channel, shape->work));
    weft_view drawn = weft_sample(graph, channel, 1 + log_columns, LOOKUP_DEGREE);
    weft_view alpha = weft_rows(drawn, 0, 1);
    weft_view beta = weft_rows(drawn, 1, log_columns);
    const uint32_t one[LOOKUP_DEGREE] = {weft_to_montgomery(field, 1)};
    weft_view weights =
        weft_eq(graph, field, beta, weft_constant(graph, "one", one, 1, LOOKUP_DEGREE));
    weft_layer circuits[SIDES] = {[SIDE_TABLE].numerators = witness->multiplicities};
    for (size_t side = 0; side < SIDES; side++) {
        circuits[side].kind = shape->circuits[side].kind;
        circuits[side].values =
            weft_fingerprints(graph, field, witness->stacks[side], weights, alpha);
    }

    weft_phase(graph, "gkr");
    weft_gkr_views gkr =
        weft_gkr(graph, field, circuits, SIDES, (weft_challenger){.channel = channel});
    views.gkr = weft_output(graph, gkr.proof);

    for (size_t side = 0; side < SIDES; side++) {
        weft_phase(graph, side == SIDE_VALUES ? "open values" : "open counts");
        size_t variables = shape->circuits[side].variables;
        weft_view point = weft_rows(gkr.point, shape->gkr.point - variables, variables);
        if (side == SIDE_VALUES && log_columns) {
            weft_view joined = weft_buffer(graph, "point", log_columns + variables, LOOKUP_DEGREE);
            weft_copy(graph, weft_rows(joined, 0, log_columns), beta);
            weft_copy(graph, weft_rows(joined, log_columns, variables), point);
            point = joined;
        }
        views.openings[side] = weft_whir_open(graph, channel, witness->committed[side], &point, 1);
    }
    return views;
}

weft_status weft_lookup_collect(weft_proof *proof, const weft_run *run, const lookup_views *views,
                                const lookup_shape *shape, weft_error *error)
{
    uint32_t roots[SIDES][WEFT_DIGEST_WORDS];
    uint32_t *storage[SIDES];
    lookup_proof parts = {.witness = weft_run_read(run, views->witness).words,
                          .gkr = malloc(shape->gkr.proof * LOOKUP_DEGREE * sizeof *parts.gkr)};
    for (size_t side = 0; side < SIDES; side++) {
        copy_rows(parts.roots[side] = roots[side], weft_run_read(run, views->roots[side]));
        storage[side] = weft_whir_collect(&parts.openings[side], run, views->openings[side]);
    }
    weft_status status = WEFT_OK;
    if (parts.gkr && storage[SIDE_VALUES] && storage[SIDE_TABLE]) {
        copy_rows(parts.gkr, weft_run_read(run, views->gkr));
        status = weft_lookup_encode(proof, shape, &parts, error);
    } else {
        status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    free(parts.gkr);
    free(storage[SIDE_VALUES]);
    free(storage[SIDE_TABLE]);
    return status;
}
