/* A validator set, and the graph of its rounds. */
#ifndef WEFT_PIPELINES_VOTES_SET_H
#define WEFT_PIPELINES_VOTES_SET_H

#include "pipelines/votes/index.h"
#include "pipelines/votes/keys.h"
#include "weft/votes.h"

/* What the set hash covers. */
typedef struct member {
    uint8_t id[WEFT_ID_SIZE];
    uint64_t weight;
} member;

struct weft_validator_set {
    weft_validator_set_info info;
    uint32_t salt[WEFT_SALT_WORDS];
    record_index members;
    prepared_keys prepared;
    round_plans plans;
};

/* What is hashed in front of a vote, as a message of the blocks. */
typedef struct vote_prefix {
    uint32_t size;
    uint8_t bytes[8 + WEFT_MAX_CONTEXT];
} vote_prefix;

/* The voter, the block and the preference's low byte. */
#define SIGNED_VOTE_BYTES (2 * WEFT_ID_SIZE + 1)

weft_status weft_vote_prefix(vote_prefix *prefix, const weft_round_rules *rules, weft_error *error);

enum { IN_PREFIX, IN_NEEDED, IN_VOTES, IN_LIVE, IN_COUNTED, IN_BEFORE, IN_COEFFICIENTS };
enum { OUT_SIGNERS, OUT_BLOCK_LEADERS, OUT_SUMS, OUT_REACHED, ROUND_OUTPUTS };

round_recorder weft_record_round;

#endif
