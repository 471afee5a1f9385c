/* The graph of a round: from signed votes to each block's weight and whether that is enough. */
#include "pipelines/votes/set.h"

#define WORDS(type) (sizeof(type) / 4)
#define PART(votes, member)                                                                        \
    weft_rows(votes, offsetof(weft_vote, member) / 4, WORDS(((weft_vote *)0)->member))

void weft_record_round(weft_graph *graph, round_plan *round, const void *owner)
{
    const weft_validator_set *set = owner;
    weft_view *in = round->inputs, *out = round->outputs;
    in[IN_PREFIX] = weft_input(graph, "context", WORDS(vote_prefix), 1);
    in[IN_NEEDED] = weft_input(graph, "needed", WEFT_TOTAL_WORDS, 1);
    in[IN_VOTES] = weft_input(graph, "votes", WORDS(weft_vote), round->capacity);
    in[IN_LIVE] = weft_input(graph, "live", 1, round->capacity);
    in[IN_COUNTED] = weft_input(graph, "counted", 1, round->capacity);
    in[IN_BEFORE] = weft_input(graph, "before", WEFT_SUM_WORDS, round->capacity);
    in[IN_COEFFICIENTS] =
        weft_input(graph, "coefficients", WEFT_COEFFICIENT_WORDS, round->capacity);
    weft_view votes = in[IN_VOTES];

    weft_phase(graph, "verify");
    weft_view signers = weft_find_voters(graph, set, PART(votes, voter), in[IN_LIVE]);
    weft_view messages = weft_sha256(graph, in[IN_PREFIX], votes, SIGNED_VOTE_BYTES);
    weft_view valid = weft_verify_signatures(
        graph, weft_validator_keys(graph, set),
        (weft_signatures){signers, PART(votes, signature), messages, in[IN_COEFFICIENTS]});

    weft_phase(graph, "tally");
    weft_view salt = weft_borrow(graph, "salt", set->salt, WEFT_SALT_WORDS, 1);
    weft_ballots ballots = {signers, PART(votes, preference), .counted = in[IN_COUNTED],
                            .before = in[IN_BEFORE]};
    ballots.vote_leaders = weft_group(graph, weft_rows(votes, 0, WEFT_ID_SIZE / 2), valid, salt);
    ballots.block_leaders = weft_group(graph, PART(votes, block), valid, salt);
    weft_view sums = weft_sum_weights(graph, weft_validator_weights(graph, set), ballots);

    out[OUT_SIGNERS] = weft_output(graph, signers);
    out[OUT_BLOCK_LEADERS] = weft_output(graph, ballots.block_leaders);
    out[OUT_SUMS] = weft_output(graph, sums);
    out[OUT_REACHED] = weft_output(graph, weft_reach(graph, sums, in[IN_NEEDED]));
}
