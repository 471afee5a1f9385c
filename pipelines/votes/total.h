/* Sums of weights as integers. */
#ifndef WEFT_PIPELINES_VOTES_TOTAL_H
#define WEFT_PIPELINES_VOTES_TOTAL_H

#include "weft/votes.h"

__extension__ typedef unsigned __int128 big_weight;

static inline big_weight big_of(weft_total total)
{
    return (big_weight)total.high << 64 | total.low;
}

static inline weft_total total_of(big_weight weight)
{
    return (weft_total){(uint64_t)weight, (uint64_t)(weight >> 64)};
}

#endif
