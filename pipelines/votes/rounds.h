/* Plans for batches of any size: one for each power of two, made when it is first needed. */
#ifndef WEFT_PIPELINES_VOTES_ROUNDS_H
#define WEFT_PIPELINES_VOTES_ROUNDS_H

#include <pthread.h>
#include <stdatomic.h>

#include "weft/plan.h"

#define MAX_LOG_ROUND 17
#define MAX_ROUND_VIEWS 8

typedef struct round_plan {
    weft_plan *plan;
    size_t capacity;
    weft_view inputs[MAX_ROUND_VIEWS], outputs[MAX_ROUND_VIEWS];
    const struct round_plans *all;
} round_plan;

/* Fills in the views, for the round's capacity. */
typedef void round_recorder(weft_graph *graph, round_plan *round, const void *owner);

typedef struct round_plans {
    weft_runtime *runtime;
    round_recorder *record;
    const void *owner;
    pthread_mutex_t lock;
    round_plan by_size[MAX_LOG_ROUND + 1];
    _Atomic(struct staging *) spare;
} round_plans;

void weft_rounds_start(round_plans *plans, weft_runtime *runtime, round_recorder *recorder,
                       const void *owner);
void weft_rounds_end(round_plans *plans);

/* The capacity of the plan that a batch of this size starts with. */
size_t weft_round_capacity(const round_plans *plans, size_t count);

weft_status weft_round_plan(const round_plan **round, round_plans *plans, size_t count,
                            weft_error *error);

/* Runs the plan with an array for each of its inputs, and finds its outputs. The caller closes the
 * run, also after a failure. */
weft_status weft_round_run(weft_run **run, weft_tile *outputs, const round_plan *round,
                           const void *const *inputs, const weft_observer *observer,
                           weft_error *error);

/* Memory for a run's inputs, or NULL. The last one given back is kept, so its pages stay mapped. */
void *weft_staging_take(round_plans *plans, size_t bytes);
void weft_staging_give_back(round_plans *plans, void *memory);

/* Secret random words. */
weft_status weft_draw_words(uint32_t *words, size_t count, weft_error *error);

#endif
