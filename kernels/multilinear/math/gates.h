/* What the CPU's and the GPU's loops over a round of GKR share. */
#ifndef WEFT_KERNELS_MULTILINEAR_MATH_GATES_H
#define WEFT_KERNELS_MULTILINEAR_MATH_GATES_H

#include "kernels/multilinear/math/tables.h"

enum { LOW, HIGH, HALVES };
enum { GROUP_WEIGHTS, CHUNK_WEIGHTS, LAYER_WEIGHTS };

/* The three sums of a round. The first round reads its CONSTANT and LINEAR ones from the gates'
 * outputs, as values and numerators. In later rounds only singles have a LINEAR one. */
enum { CONSTANT, LEADING, LINEAR, ROUND_SUMS };

/* The values or the numerators of a round. */
typedef struct round_column {
    table given[2 * HALVES];
    table fixed[HALVES];
    table outputs;
} round_column;

typedef struct round_tables {
    round_column values, numerators;
} round_tables;

EVERYWHERE round_tables round_tables_of(const weft_tile *tiles, const gates_arguments *round)
{
    size_t degree = round->target.degree;
    round_tables made;
    for (int i = 0; i < 2 * HALVES; i++) {
        made.values.given[i] = table_of(tiles[GATES_VALUES + i], degree);
        made.numerators.given[i] = numerators_of(tiles[GATES_NUMERATORS + i], round->kind, degree);
    }
    for (int i = 0; i < HALVES; i++) {
        made.values.fixed[i] = table_of(tiles[GATES_FIXED_VALUES + i], degree);
        made.numerators.fixed[i] = table_of(tiles[GATES_FIXED_NUMERATORS + i], degree);
    }
    made.values.outputs = table_of(tiles[GATES_OUTPUTS], degree);
    made.numerators.outputs = table_of(tiles[GATES_OUTPUTS + 1], degree);
    return made;
}

EVERYWHERE bool has_numerators(weft_layer_kind kind)
{
    return kind == WEFT_LOGUP_GENERIC || kind == WEFT_LOGUP_MULTIPLICITIES;
}

INLINE bool has_linear_sum(const gates_arguments *round)
{
    return round->round ? round->kind == WEFT_LOGUP_SINGLES : round->kind != WEFT_GRAND_PRODUCT;
}

/* The row of LAYER_WEIGHTS for one of the task's chunks. */
INLINE size_t chunk_number(const gates_arguments *round, size_t own)
{
    size_t chunk = round->first_chunk + own;
    size_t above = chunk >> round->shard_shift;
    size_t below = chunk - (above << round->shard_shift);
    return (above << round->shard_bits | round->shard) << round->shard_shift | below;
}

/* Leaves the coefficients of 1 and X^2 in the first two sums. Gates' products are summed raw. */
INLINE void finish_sums(ext *sums, const gates_arguments *round, ext lambda, int degree)
{
    sums[LEADING] = ext_restore(sums[LEADING], degree);
    if (round->round) {
        sums[CONSTANT] = ext_restore(sums[CONSTANT], degree);
    }
    if (has_linear_sum(round)) {
        sums[CONSTANT] = ext_add(ext_product(sums[CONSTANT], lambda, degree), sums[LINEAR], degree);
    }
    if (round->kind == WEFT_LOGUP_SINGLES) {
        sums[LEADING] = ext_product(sums[LEADING], lambda, degree);
    }
}

/* The shard that has a row of the table, starting at that row. */
INLINE table shard_from(weft_tile shards, const arrange_arguments *how, size_t row)
{
    uint32_t upper = (uint32_t)(row >> how->shift);
    uint32_t count = (uint32_t)shards.columns;
    size_t within = ((size_t)(upper / count) << how->shift) + row - ((size_t)upper << how->shift);
    weft_tile column = {tile_at(shards, 0, upper % count), 0, shards.rows, 1};
    table shard = table_of(column, how->target.degree);
    shard.words = table_at(shard, within, 0);
    return shard;
}

#endif
