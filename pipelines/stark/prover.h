/* A prover's plans. */
#ifndef WEFT_PIPELINES_STARK_PROVER_H
#define WEFT_PIPELINES_STARK_PROVER_H

#include <pthread.h>

#include "pipelines/stark/record.h"

typedef struct stark_plan {
    stark_shape shape;
    stark_views views;
    weft_plan *plan;
    size_t users;
    struct stark_plan *older;
    weft_trace traces[]; /* their heights and layouts */
} stark_plan;

struct weft_stark_prover {
    weft_runtime *runtime;
    const weft_air *air;
    weft_stark_parameters parameters; /* which point into the prover */
    weft_poseidon2_constants constants[2];

    pthread_mutex_t lock; /* guards the rest */
    stark_plan *plans;    /* the one that was used last comes first */
    prover_key *keys;     /* one, unless some heights have resolved to other parameters */
    size_t most_plans;
    weft_stark_prover_info info;
    uint8_t seed[];
};

/* Finds or makes the plan, which then stays until it is handed back. */
weft_status weft_prover_take_plan(stark_plan **plan, weft_stark_prover *prover,
                                  const weft_trace *traces, weft_error *error);
void weft_prover_return_plan(weft_stark_prover *prover, stark_plan *plan);

#endif
