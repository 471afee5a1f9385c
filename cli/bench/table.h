/* The rows that `weft bench` reports, for people and in JSON. */
#ifndef WEFT_CLI_BENCH_TABLE_H
#define WEFT_CLI_BENCH_TABLE_H

#include "cli/bench/timing.h"
#include "cli/command.h"

typedef enum row_id {
    ROW_PERMUTATIONS,
    ROW_COMMIT_POSEIDON2,
    ROW_COMMIT_BLAKE3,
    ROW_KECCAK_GPUS,
    ROW_GKR,
    ROW_FRI_REPLAYED,
    ROW_FRI_SINGLY,
    ROW_REPLAY_GAIN,
    ROW_KECCAK_CPUS,
    ROW_KECCAK_BOTH,
    ROW_BOTH_AGAINST_BEST,
    ROW_COUNT
} row_id;

typedef struct bench_row {
    double value;
    unsigned log_rows;
    size_t columns;
    timing time; /* all zeros in a ratio of other rows */
} bench_row;

bool is_emulated(const weft_runtime *runtime);

void table_begin(invocation *call, const weft_runtime *runtime, unsigned shrink);

/* `runtime` is the one on which the row was measured. */
void table_add(invocation *call, row_id id, const bench_row *row, const weft_runtime *runtime);

/* Lists the rows that were not added. */
void table_end(invocation *call, const char *reason);

#endif
