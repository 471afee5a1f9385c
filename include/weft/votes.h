/* Vote rounds: a validator set, a tally of signed votes, and certificates. See docs/votes.md. */
#ifndef WEFT_VOTES_H
#define WEFT_VOTES_H

#include "weft/ed25519.h"
#include "weft/vote_blocks.h"

#define WEFT_ID_SIZE 32
#define WEFT_MAX_CONTEXT 256
#define WEFT_MAX_VOTES (1U << 26) /* that one tally counts */

typedef struct weft_validator {
    uint8_t id[WEFT_ID_SIZE];
    uint8_t key[WEFT_KEY_SIZE];
    uint64_t weight;
} weft_validator;

/* As a column of a view it has 33 words. */
typedef struct weft_vote {
    uint8_t voter[WEFT_ID_SIZE];
    uint8_t block[WEFT_ID_SIZE];
    uint32_t preference; /* 0 or 1; a tally takes any other for 1 */
    uint8_t signature[WEFT_SIGNATURE_SIZE];
} weft_vote;

/* A sum of weights. */
typedef struct weft_total {
    uint64_t low, high;
} weft_total;

typedef struct weft_total_text {
    char digits[40];
} weft_total_text;

WEFT_API weft_total_text weft_total_decimal(weft_total total);

/* A share of the total weight that a block must pass, or with `at_least` reach. Some weight must be
 * needed, and all of it must do. All zeros means more than two thirds. */
typedef struct weft_threshold {
    uint64_t numerator, denominator;
    bool at_least;
} weft_threshold;

/* The least weight that meets the threshold. */
WEFT_API weft_status weft_threshold_weight(weft_total *needed, weft_threshold threshold,
                                           weft_total total, weft_error *error);

typedef struct weft_round_rules {
    weft_threshold threshold;
    const uint8_t *context; /* such as the chain, the height and the round; it may be empty */
    size_t context_size;
} weft_round_rules;

/* The 32 bytes that a voter signs. `rules` may be NULL, here and below. */
WEFT_API weft_status weft_vote_message(uint8_t *message, const weft_vote *vote,
                                       const weft_round_rules *rules, weft_error *error);

/* Validators with their keys prepared, and the plans of their rounds. Threads may share a set, and
 * the runtime must outlive it. */
typedef struct weft_validator_set weft_validator_set;

/* It takes 1 to WEFT_MAX_KEYS validators, with distinct IDs and some weight, and copies them. */
WEFT_API weft_status weft_validator_set_create(weft_validator_set **set, weft_runtime *runtime,
                                               const weft_validator *validators, size_t count,
                                               weft_key_use use, weft_error *error);

/* Destroy its tallies first. */
WEFT_API void weft_validator_set_destroy(weft_validator_set *set);

typedef struct weft_validator_set_info {
    size_t count;
    weft_total total_weight;
    uint8_t hash[32]; /* of the IDs and weights, but not the keys */
} weft_validator_set_info;

WEFT_API const weft_validator_set_info *weft_validator_set_describe(const weft_validator_set *set);

/* The plan that a batch of so many votes starts with. It belongs to the set. */
WEFT_API weft_status weft_validator_set_plan(const weft_plan **plan, weft_validator_set *set,
                                             size_t votes, weft_error *error);

/* Blocks that bring a set into a graph of your own, which it must outlive. */

/* The number of each live ID's validator, or WEFT_NONE. */
WEFT_API weft_view weft_find_voters(weft_graph *graph, const weft_validator_set *set, weft_view ids,
                                    weft_view live);
WEFT_API weft_view weft_validator_keys(weft_graph *graph, const weft_validator_set *set);
WEFT_API weft_view weft_validator_weights(weft_graph *graph, const weft_validator_set *set);

/* The set hash of columns that hold an ID and a weight, as a message; of size 0 if OpenSSL failed.
 * It is one serial hash, so a CPU computes it. */
WEFT_API weft_view weft_hash_validators(weft_graph *graph, weft_view members);

typedef enum weft_vote_verdict {
    WEFT_VOTE_UNSEEN = 0, /* the call failed before it */
    WEFT_VOTE_COUNTED,
    WEFT_VOTE_DUPLICATE, /* valid, but the voter already counts for the block */
    WEFT_VOTE_UNKNOWN_VOTER,
    WEFT_VOTE_BAD_SIGNATURE,
    WEFT_VOTE_VERDICT_COUNT
} weft_vote_verdict;

typedef struct weft_block_weight {
    uint8_t block[WEFT_ID_SIZE];
    weft_total weight;
    weft_total preferring;
    bool passes;
} weft_block_weight;

/* Of a voter's blocks, the two that come first in the order of their bytes. */
typedef struct weft_equivocation {
    weft_vote first, second;
} weft_equivocation;

/* One round. One thread uses it at a time. What it reports does not depend on the order of the
 * votes, or on how they were batched. */
typedef struct weft_tally weft_tally;

WEFT_API weft_status weft_tally_create(weft_tally **tally, weft_validator_set *set,
                                       const weft_round_rules *rules, weft_error *error);
WEFT_API void weft_tally_destroy(weft_tally *tally);

/* After a failure the tally is whole, and holds the votes that have a verdict. `verdicts` and
 * `observer` may be NULL. The observer sees a run for each part of a large batch. */
WEFT_API weft_status weft_tally_add(weft_vote_verdict *verdicts, weft_tally *tally,
                                    const weft_vote *votes, size_t count,
                                    const weft_observer *observer, weft_error *error);

typedef struct weft_tally_info {
    size_t verdicts[WEFT_VOTE_VERDICT_COUNT]; /* how many votes got each */
    size_t blocks, equivocations;
    weft_total needed;
    size_t passing;           /* blocks; more than one is a conflict */
    bool quorum;              /* exactly one passes */
    weft_block_weight winner; /* that one, or else zeros */
} weft_tally_info;

/* Valid as long as the tally, and up to date after each batch. */
WEFT_API const weft_tally_info *weft_tally_describe(const weft_tally *tally);

/* These fill as many as the info counts: the heaviest block first, and voters in the set's order.
 */
WEFT_API void weft_tally_blocks(weft_block_weight *blocks, const weft_tally *tally);
WEFT_API weft_status weft_tally_equivocations(weft_equivocation *equivocations,
                                              const weft_tally *tally, weft_error *error);

typedef struct weft_certificate {
    uint8_t *bytes;
    size_t size;
} weft_certificate;

/* The fewest votes that make the quorum, or WEFT_REJECTED if there is none. */
WEFT_API weft_status weft_tally_certify(weft_certificate *certificate, const weft_tally *tally,
                                        weft_error *error);
WEFT_API void weft_certificate_free(weft_certificate *certificate);

/* WEFT_OK means that every vote is valid and that they meet the caller's threshold; only then is
 * `block` filled. WEFT_INVALID is for bytes that are no certificate. `observer` may be NULL. */
WEFT_API weft_status weft_certificate_check(weft_block_weight *block, weft_validator_set *set,
                                            const weft_round_rules *rules, const uint8_t *bytes,
                                            size_t size, const weft_observer *observer,
                                            weft_error *error);

#endif
