/* What a tally holds between batches. */
#ifndef WEFT_PIPELINES_VOTES_TALLY_H
#define WEFT_PIPELINES_VOTES_TALLY_H

#include "pipelines/votes/set.h"

/* Of a voter's votes for a block: one that prefers it if any does, with the least signature. */
typedef struct counted_vote {
    weft_vote vote;
    uint32_t signer;
} counted_vote;

struct weft_tally {
    weft_validator_set *set;
    weft_tally_info info;
    vote_prefix prefix;
    record_index votes;     /* counted_vote, by voter and block */
    record_index blocks;    /* weft_block_weight */
    uint8_t *blocks_signed; /* for each validator; 2 stands for more as well */
    uint32_t first_passing; /* a block's number */
};

/* The counted votes that `wanted` picks, in the order of `compare`, or NULL without memory. The
 * caller frees the array. `compare` is for qsort_r, and gets the tally. */
const counted_vote **weft_tally_select(size_t *count, const weft_tally *tally,
                                       bool (*wanted)(const weft_tally *, const counted_vote *),
                                       int (*compare)(const void *, const void *, void *));

/* By signer, and then by block. */
int weft_compare_signers(const void *one, const void *other, void *tally);

#endif
