/* Adding votes: each part of a batch goes into a round with what the tally knows of its voters and
 * blocks, and the round's sums come back. */
#include "pipelines/votes/tally.h"

#include <stdlib.h>
#include <string.h>

typedef struct round_inputs {
    weft_total (*before)[2];
    weft_vote *votes;
    uint32_t *coefficients, *live, *counted;
} round_inputs;

#define INPUT_BYTES (2 * sizeof(weft_total) + sizeof(weft_vote) + (WEFT_COEFFICIENT_WORDS + 2) * 4)

weft_status weft_tally_create(weft_tally **tally, weft_validator_set *set,
                              const weft_round_rules *rules, weft_error *error)
{
    *tally = NULL;
    weft_tally made = {
        set, .votes = weft_records_of(set->salt, 2 * WEFT_ID_SIZE, sizeof(counted_vote)),
        .blocks = weft_records_of(set->salt, WEFT_ID_SIZE, sizeof(weft_block_weight))};
    weft_status status =
        weft_threshold_weight(&made.info.needed, rules ? rules->threshold : (weft_threshold){0},
                              set->info.total_weight, error);
    status = status ? status : weft_vote_prefix(&made.prefix, rules, error);
    if (status) {
        return status;
    }
    *tally = calloc(1, sizeof made + set->info.count);
    if (!*tally) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a tally");
    }
    made.blocks_signed = (uint8_t *)(*tally + 1);
    **tally = made;
    return WEFT_OK;
}

void weft_tally_destroy(weft_tally *tally)
{
    if (tally) {
        weft_records_release(&tally->votes);
        weft_records_release(&tally->blocks);
        free(tally);
    }
}

static round_inputs lay_out(void *memory, size_t capacity)
{
    round_inputs in = {.before = memory};
    in.votes = (weft_vote *)(in.before + capacity);
    in.coefficients = (uint32_t *)(in.votes + capacity);
    in.live = in.coefficients + capacity * WEFT_COEFFICIENT_WORDS;
    in.counted = in.live + capacity;
    return in;
}

static void stage(const round_inputs *in, const weft_tally *tally, const weft_vote *votes,
                  size_t count, size_t capacity)
{
    for (size_t i = 0; i < count; i++) {
        static const weft_block_weight unseen;
        in->votes[i] = votes[i];
        in->votes[i].preference = votes[i].preference != 0;
        in->live[i] = 1;
        uint32_t block = records_find(&tally->blocks, votes[i].block);
        const weft_block_weight *so_far =
            block == WEFT_NONE ? &unseen : record_at(&tally->blocks, block);
        in->before[i][0] = so_far->weight;
        in->before[i][1] = so_far->preferring;
        uint32_t earlier = block == WEFT_NONE ? WEFT_NONE : records_find(&tally->votes, &votes[i]);
        in->counted[i] = 0;
        if (earlier != WEFT_NONE) {
            const weft_vote *held = record_at(&tally->votes, earlier);
            in->counted[i] = WEFT_COUNTED_FOR | (held->preference ? WEFT_COUNTED_PREFERRING : 0);
        }
    }
    memset(in->live + count, 0, (capacity - count) * sizeof *in->live);
}

static weft_vote_verdict keep_vote(weft_tally *tally, const weft_vote *vote, uint32_t signer)
{
    size_t known = records_count(&tally->votes);
    counted_vote *held = record_at(&tally->votes, weft_records_add(&tally->votes, vote));
    if (records_count(&tally->votes) > known) {
        *held = (counted_vote){*vote, signer};
        tally->info.equivocations += tally->blocks_signed[signer] == 1;
        tally->blocks_signed[signer] += tally->blocks_signed[signer] < 2;
        return WEFT_VOTE_COUNTED;
    }
    if (vote->preference == held->vote.preference
            ? memcmp(vote->signature, held->vote.signature, sizeof vote->signature) < 0
            : vote->preference) {
        held->vote = *vote;
    }
    return WEFT_VOTE_DUPLICATE;
}

static void keep_block(weft_tally *tally, const uint8_t *id, const uint32_t *sum, bool passes)
{
    uint32_t number = weft_records_add(&tally->blocks, id);
    weft_block_weight *block = record_at(&tally->blocks, number);
    if (passes && (number == tally->info.blocks || !block->passes) && !tally->info.passing++) {
        tally->first_passing = number;
    }
    tally->info.blocks = records_count(&tally->blocks);
    memcpy(&block->weight, sum, sizeof block->weight);
    memcpy(&block->preferring, sum + WEFT_TOTAL_WORDS, sizeof block->preferring);
    block->passes = passes;
}

static const uint32_t *result(const weft_tile *outputs, int which, size_t vote)
{
    return outputs[which].words + vote * outputs[which].stride;
}

/* Changes nothing unless it succeeds. */
static weft_status keep(weft_vote_verdict *verdicts, weft_tally *tally, const round_inputs *in,
                        const weft_tile *out, size_t count, weft_error *error)
{
    size_t new_votes = 0, blocks = 0;
    for (size_t i = 0; i < count; i++) {
        new_votes += *result(out, OUT_BLOCK_LEADERS, i) != WEFT_NONE && !in->counted[i];
        blocks += *result(out, OUT_BLOCK_LEADERS, i) == i;
    }
    if (records_count(&tally->votes) + new_votes > WEFT_MAX_VOTES) {
        return weft_fail(error, WEFT_INVALID, "a tally counts at most %u votes", WEFT_MAX_VOTES);
    }
    weft_status status = weft_records_reserve(&tally->votes, new_votes, error);
    status = status ? status : weft_records_reserve(&tally->blocks, blocks, error);
    for (size_t i = 0; !status && i < count; i++) {
        uint32_t signer = *result(out, OUT_SIGNERS, i), leader = *result(out, OUT_BLOCK_LEADERS, i);
        weft_vote_verdict verdict = signer == WEFT_NONE   ? WEFT_VOTE_UNKNOWN_VOTER
                                    : leader == WEFT_NONE ? WEFT_VOTE_BAD_SIGNATURE
                                                          : keep_vote(tally, &in->votes[i], signer);
        if (leader == i) {
            keep_block(tally, in->votes[i].block, result(out, OUT_SUMS, i),
                       *result(out, OUT_REACHED, i));
        }
        tally->info.verdicts[verdict]++;
        if (verdicts) {
            verdicts[i] = verdict;
        }
    }
    tally->info.quorum = tally->info.passing == 1;
    tally->info.winner =
        tally->info.quorum
            ? *(const weft_block_weight *)record_at(&tally->blocks, tally->first_passing)
            : (weft_block_weight){.passes = false};
    return status;
}

static weft_status add_part(weft_vote_verdict *verdicts, weft_tally *tally, void *staging,
                            const weft_vote *votes, size_t count, const weft_observer *observer,
                            weft_error *error)
{
    const round_plan *round = NULL;
    weft_status status = weft_round_plan(&round, &tally->set->plans, count, error);
    if (status) {
        return status;
    }
    round_inputs in = lay_out(staging, round->capacity);
    stage(&in, tally, votes, count, round->capacity);
    const void *inputs[] = {[IN_PREFIX] = &tally->prefix,
                            [IN_NEEDED] = &tally->info.needed,
                            [IN_VOTES] = in.votes,
                            [IN_LIVE] = in.live,
                            [IN_COUNTED] = in.counted,
                            [IN_BEFORE] = in.before,
                            [IN_COEFFICIENTS] = in.coefficients};
    weft_run *run = NULL;
    weft_tile outputs[ROUND_OUTPUTS];
    status = weft_draw_words(in.coefficients, count * WEFT_COEFFICIENT_WORDS, error);
    status = status ? status : weft_round_run(&run, outputs, round, inputs, observer, error);
    status = status ? status : keep(verdicts, tally, &in, outputs, count, error);
    weft_run_close(run);
    return status;
}

weft_status weft_tally_add(weft_vote_verdict *verdicts, weft_tally *tally, const weft_vote *votes,
                           size_t count, const weft_observer *observer, weft_error *error)
{
    for (size_t i = 0; verdicts && i < count; i++) {
        verdicts[i] = WEFT_VOTE_UNSEEN;
    }
    round_plans *plans = &tally->set->plans;
    size_t capacity = weft_round_capacity(plans, count);
    void *staging = weft_staging_take(plans, capacity * INPUT_BYTES);
    weft_status status =
        staging ? WEFT_OK : weft_fail(error, WEFT_EXHAUSTED, "out of memory for a batch of votes");
    for (size_t first = 0; !status && first < count; first += capacity) {
        status = add_part(verdicts ? verdicts + first : NULL, tally, staging, votes + first,
                          size_min(capacity, count - first), observer, error);
    }
    weft_staging_give_back(plans, staging);
    return status;
}
