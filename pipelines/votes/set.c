#include "pipelines/votes/set.h"

#include <stdlib.h>
#include <string.h>

#include "pipelines/votes/total.h"

static weft_status enrol(weft_validator_set *set, const weft_validator *validators, size_t count,
                         weft_error *error)
{
    big_weight total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t number = weft_records_add(&set->members, validators[i].id);
        if (number != i) {
            return weft_fail(error, WEFT_INVALID,
                             "duplicate ID: validators %u and %zu, counted from 1, have the same",
                             number + 1, i + 1);
        }
        member *added = record_at(&set->members, number);
        total += added->weight = validators[i].weight;
    }
    set->info = (weft_validator_set_info){count, .total_weight = total_of(total)};
    return total ? WEFT_OK : weft_fail(error, WEFT_INVALID, "the validators' total weight is zero");
}

static weft_status prepare(weft_validator_set *set, const weft_validator *validators,
                           weft_key_use use, weft_error *error)
{
    size_t count = set->info.count;
    weft_tile keys = {malloc(count * WEFT_KEY_SIZE), WEFT_KEY_WORDS, WEFT_KEY_WORDS, count};
    if (!keys.words) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for %zu keys", count);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(keys.words + i * WEFT_KEY_WORDS, validators[i].key, WEFT_KEY_SIZE);
    }
    weft_status status = weft_keys_prepare(&set->prepared, set->plans.runtime, keys,
                                           set->members.table.keys, use, error);
    memcpy(set->info.hash, set->prepared.set_hash, sizeof set->info.hash);
    free(keys.words);
    return status;
}

weft_status weft_validator_set_create(weft_validator_set **set, weft_runtime *runtime,
                                      const weft_validator *validators, size_t count,
                                      weft_key_use use, weft_error *error)
{
    *set = NULL;
    if (!count) {
        return weft_fail(error, WEFT_INVALID, "the validator set is empty");
    }
    if (count > WEFT_MAX_KEYS) {
        return weft_fail(error, WEFT_INVALID, "%zu validators are more than the limit of %u", count,
                         WEFT_MAX_KEYS);
    }
    weft_validator_set *made = calloc(1, sizeof *made);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a validator set");
    }
    made->members = weft_records_of(made->salt, WEFT_ID_SIZE, sizeof(member));
    weft_rounds_start(&made->plans, runtime, weft_record_round, made);
    weft_status status = weft_draw_words(made->salt, WEFT_SALT_WORDS, error);
    status = status ? status : weft_records_reserve(&made->members, count, error);
    status = status ? status : enrol(made, validators, count, error);
    status = status ? status : prepare(made, validators, use, error);
    if (status) {
        weft_validator_set_destroy(made);
        return status;
    }
    *set = made;
    return WEFT_OK;
}

void weft_validator_set_destroy(weft_validator_set *set)
{
    if (set) {
        weft_rounds_end(&set->plans);
        weft_keys_release(&set->prepared);
        weft_records_release(&set->members);
        free(set);
    }
}

const weft_validator_set_info *weft_validator_set_describe(const weft_validator_set *set)
{
    return &set->info;
}

weft_status weft_validator_set_plan(const weft_plan **plan, weft_validator_set *set, size_t votes,
                                    weft_error *error)
{
    const round_plan *round = NULL;
    weft_status status = weft_round_plan(&round, &set->plans, votes, error);
    *plan = round->plan;
    return status;
}

weft_view weft_find_voters(weft_graph *graph, const weft_validator_set *set, weft_view ids,
                           weft_view live)
{
    return weft_find(graph, &set->members.table, ids, live);
}

weft_view weft_validator_keys(weft_graph *graph, const weft_validator_set *set)
{
    return weft_keys_view(graph, &set->prepared);
}

weft_view weft_validator_weights(weft_graph *graph, const weft_validator_set *set)
{
    weft_tile members = set->members.table.keys;
    return weft_rows(weft_borrow(graph, "members", members.words, members.stride, members.columns),
                     members.rows, WEFT_WEIGHT_WORDS);
}
