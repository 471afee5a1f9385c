/* What the tally's kernels do for one vote. On a GPU all votes take a step at once. */
#ifndef WEFT_KERNELS_VOTES_MATH_TALLY_H
#define WEFT_KERNELS_VOTES_MATH_TALLY_H

#include "kernels/votes/directory.h"
#include "kernels/votes/kernels.h"
#include "kernels/votes/math/scalar.h"

#ifdef __CUDACC__
#define SHARED_ADD(place, value) atomicAdd(place, (unsigned long long)(value))
#define SHARED_OR(place, value) atomicOr(place, value)
#else
#define SHARED_ADD(place, value) (*(place) += (value))
#define SHARED_OR(place, value) (*(place) |= (value))
#endif

INLINE double_word load_total(const uint32_t *words)
{
    return (double_word)load64(words + 2) << 64 | load64(words);
}

INLINE uint32_t find_if_live(const directory *table, weft_tile queries, weft_tile live, size_t i)
{
    return !live.words || *column_of(live, i) ? *directory_slot(table, column_of(queries, i))
                                              : WEFT_NONE;
}

INLINE directory searched(const weft_tile *tiles)
{
    directory table = {tiles[FIND_SALT].words, tiles[FIND_SLOTS].words, tiles[FIND_SLOTS].rows,
                       tiles[FIND_KEYS]};
    return table;
}

INLINE void find_column(const weft_tile *tiles, size_t i)
{
    directory table = searched(tiles);
    *column_of(tiles[FIND_FOUND], i) =
        find_if_live(&table, tiles[FIND_QUERIES], tiles[FIND_LIVE], i);
}

/* The sum kernel's steps, on scratch that starts as zeros. First each vote marks its leader. */
INLINE void mark_leader(running_sum *running, const weft_tile *tiles, size_t i)
{
    uint32_t leader = *column_of(tiles[SUM_VOTE_LEADERS], i);
    bool prefers = *column_of(tiles[SUM_PREFERENCES], i);
    if (leader < tiles[SUM_SUMS].columns) {
        SHARED_OR(&running[leader].marks,
                  WEFT_COUNTED_FOR | (prefers ? WEFT_COUNTED_PREFERRING : 0));
    }
}

/* Sums of 32-bit halves need no carries. */
INLINE void add_leader(running_sum *running, const weft_tile *tiles, size_t i)
{
    uint32_t signer = *column_of(tiles[SUM_SIGNERS], i);
    uint32_t block = *column_of(tiles[SUM_BLOCK_LEADERS], i);
    uint32_t counted = tiles[SUM_COUNTED].words ? *column_of(tiles[SUM_COUNTED], i) : 0;
    if (signer >= tiles[SUM_WEIGHTS].columns || block >= tiles[SUM_SUMS].columns) {
        return;
    }
    for (int part = 0; part < 2; part++) {
        for (int half = 0; half < 2 && (running[i].marks & ~counted) >> part & 1; half++) {
            SHARED_ADD(&running[block].halves[part][half],
                       column_of(tiles[SUM_WEIGHTS], signer)[half]);
        }
    }
}

INLINE void write_sum(const running_sum *running, const weft_tile *tiles, size_t i)
{
    bool leads = *column_of(tiles[SUM_BLOCK_LEADERS], i) == i;
    for (int part = 0; part < 2; part++) {
        double_word sum =
            running[i].halves[part][0] + ((double_word)running[i].halves[part][1] << 32);
        if (leads && tiles[SUM_BEFORE].words) {
            sum += load_total(column_of(tiles[SUM_BEFORE], i) + WEFT_TOTAL_WORDS * part);
        }
        UNROLL
        for (int word = 0; word < WEFT_TOTAL_WORDS; word++) {
            column_of(tiles[SUM_SUMS], i)[WEFT_TOTAL_WORDS * part + word] =
                (uint32_t)(sum >> 32 * word);
        }
    }
}

INLINE void compare_sum(const weft_tile *tiles, size_t i)
{
    *column_of(tiles[2], i) = load_total(column_of(tiles[0], i)) >= load_total(tiles[1].words);
}

#endif
