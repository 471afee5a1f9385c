/* Reading a tally, in orders that do not depend on that of the votes. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/votes/tally.h"
#include "pipelines/votes/total.h"

const weft_tally_info *weft_tally_describe(const weft_tally *tally)
{
    return &tally->info;
}

static int compare_blocks(const void *one, const void *other)
{
    const weft_block_weight *a = one, *b = other;
    big_weight first = big_of(a->weight), second = big_of(b->weight);
    return first == second ? memcmp(a->block, b->block, WEFT_ID_SIZE) : first > second ? -1 : 1;
}

void weft_tally_blocks(weft_block_weight *blocks, const weft_tally *tally)
{
    if (tally->info.blocks) {
        memcpy(blocks, record_at(&tally->blocks, 0), tally->info.blocks * sizeof *blocks);
        qsort(blocks, tally->info.blocks, sizeof *blocks, compare_blocks);
    }
}

const counted_vote **weft_tally_select(size_t *count, const weft_tally *tally,
                                       bool (*wanted)(const weft_tally *, const counted_vote *),
                                       int (*compare)(const void *, const void *, void *))
{
    size_t all = records_count(&tally->votes);
    const counted_vote **picked = (const counted_vote **)calloc(all + 1, sizeof(void *));
    *count = 0;
    for (size_t i = 0; picked && i < all; i++) {
        picked[*count] = record_at(&tally->votes, i);
        *count += wanted(tally, picked[*count]);
    }
    if (picked) {
        qsort_r((void *)picked, *count, sizeof(void *), compare, (void *)tally);
    }
    return picked;
}

int weft_compare_signers(const void *one, const void *other, void *tally)
{
    (void)tally;
    const counted_vote *a = *(const counted_vote *const *)one;
    const counted_vote *b = *(const counted_vote *const *)other;
    return a->signer == b->signer  ? memcmp(a->vote.block, b->vote.block, WEFT_ID_SIZE)
           : a->signer < b->signer ? -1
                                   : 1;
}

static bool is_equivocal(const weft_tally *tally, const counted_vote *vote)
{
    return tally->blocks_signed[vote->signer] > 1;
}

weft_status weft_tally_equivocations(weft_equivocation *equivocations, const weft_tally *tally,
                                     weft_error *error)
{
    size_t count;
    const counted_vote **votes =
        weft_tally_select(&count, tally, is_equivocal, weft_compare_signers);
    if (!votes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the equivocations");
    }
    for (size_t i = 0; i < count; i++) {
        if (!i || votes[i]->signer != votes[i - 1]->signer) {
            *equivocations++ = (weft_equivocation){votes[i]->vote, votes[i + 1]->vote};
        }
    }
    free((void *)votes);
    return WEFT_OK;
}
