/* The benchmark of a whole proof, from an example's trace in host memory to the proof's bytes. */
#ifndef WEFT_CLI_BENCH_PROOF_H
#define WEFT_CLI_BENCH_PROOF_H

#include "cli/bench/timing.h"
#include "cli/examples/example.h"
#include "cli/input/statement.h"

typedef struct proof_bench {
    statement claimed;
    weft_trace trace;
} proof_bench;

weft_status proof_bench_create(proof_bench *bench, const example *chosen, unsigned log_rows,
                               weft_error *error);

/* Also after a failure to create. */
void proof_bench_free(proof_bench *bench);

/* With the default parameters. Planning and verifying are done outside the timing. */
weft_status time_proof(timing *result, weft_runtime *runtime, const proof_bench *bench,
                       weft_error *error);

#endif
