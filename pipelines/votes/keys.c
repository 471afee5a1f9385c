#include "pipelines/votes/keys.h"

#include <string.h>

#include "tasks/votes.h"
#include "weft/votes.h"

typedef struct preparation {
    round_plan *round;
    weft_tile keys, members;
    bool combs;
} preparation;

static void record(weft_graph *graph, void *context)
{
    const preparation *given = context;
    weft_view *inputs = given->round->inputs, *outputs = given->round->outputs;
    weft_phase(graph, "prepare");
    inputs[0] = weft_input(graph, "keys", given->keys.rows, given->keys.columns);
    outputs[0] = weft_output(graph, weft_prepare_keys(graph, inputs[0], given->combs));
    if (given->members.words) {
        inputs[1] = weft_input(graph, "members", given->members.stride, given->members.columns);
        outputs[1] = weft_output(graph, weft_hash_validators(graph, inputs[1]));
    }
}

weft_status weft_keys_prepare(prepared_keys *prepared, weft_runtime *runtime, weft_tile keys,
                              weft_tile members, weft_key_use use, weft_error *error)
{
    preparation given = {&prepared->made, keys, members,
                         use == WEFT_KEYS_REUSED && keys.columns <= WEFT_MAX_KEYS_WITH_COMBS};
    const void *inputs[] = {keys.words, members.words};
    weft_tile outputs[2] = {{0}};
    weft_status status = weft_plan_record(&prepared->made.plan, runtime, record, &given, error);
    if (!status) {
        status = weft_round_run(&prepared->run, outputs, &prepared->made, inputs, NULL, error);
    }
    prepared->keys = outputs[0];
    if (status || !members.words) {
        return status;
    }
    memcpy(prepared->set_hash, outputs[1].words + 1, sizeof prepared->set_hash);
    return outputs[1].words[0] ? WEFT_OK : weft_fail(error, WEFT_EXHAUSTED, "OpenSSL cannot hash");
}

void weft_keys_release(prepared_keys *prepared)
{
    weft_run_close(prepared->run);
    weft_plan_destroy(prepared->made.plan);
}

weft_view weft_keys_view(weft_graph *graph, const prepared_keys *prepared)
{
    weft_tile keys = prepared->keys;
    return weft_rows(weft_borrow(graph, "prepared keys", keys.words, keys.stride, keys.columns), 0,
                     keys.rows);
}
