/* Benchmarks of blocks, on a matrix that stays on the devices between runs. */
#ifndef WEFT_CLI_BENCH_BLOCKS_H
#define WEFT_CLI_BENCH_BLOCKS_H

#include "cli/bench/timing.h"
#include "weft/hash.h"

typedef struct block_bench block_bench;

struct block_bench {
    void (*record)(weft_graph *graph, const block_bench *bench, weft_view matrix);
    weft_hash hash;
    unsigned log_rows;
    size_t columns;
};

void record_row_hashes(weft_graph *graph, const block_bench *bench, weft_view matrix);

/* Extends the matrix to twice its height, and commits to that. */
void record_commitment(weft_graph *graph, const block_bench *bench, weft_view matrix);

/* Commits to a codeword, draws a challenge and folds in half, until two values are left. */
void record_fri_rounds(weft_graph *graph, const block_bench *bench, weft_view matrix);

/* Proves with GKR the sum of fractions over QM31: four columns of numerators, then denominators. */
void record_logup(weft_graph *graph, const block_bench *bench, weft_view matrix);

weft_status time_blocks(timing *result, weft_runtime *runtime, const block_bench *bench,
                        weft_error *error);

#endif
