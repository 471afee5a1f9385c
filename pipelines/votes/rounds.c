#include "pipelines/votes/rounds.h"

#include <openssl/rand.h>
#include <stddef.h>
#include <stdlib.h>

#include "kernels/bits.h"

#define MIN_ROUND 8

/* Four full batches of signatures for each CPU; more would only push the inputs out of the cache.
 */
#define ROUND_PER_CPU 16384

typedef struct staging {
    size_t bytes;
    max_align_t memory[];
} staging;

void weft_rounds_start(round_plans *plans, weft_runtime *runtime, round_recorder *recorder,
                       const void *owner)
{
    *plans = (round_plans){runtime, recorder, .owner = owner};
    pthread_mutex_init(&plans->lock, NULL);
}

void weft_rounds_end(round_plans *plans)
{
    for (unsigned log = 0; log <= MAX_LOG_ROUND; log++) {
        weft_plan_destroy(plans->by_size[log].plan);
    }
    free(atomic_load(&plans->spare));
    pthread_mutex_destroy(&plans->lock);
}

size_t weft_round_capacity(const round_plans *plans, size_t count)
{
    const weft_machine *machine = weft_runtime_machine(plans->runtime);
    size_t most = two_to(MAX_LOG_ROUND), capacity = MIN_ROUND;
    most = machine->gpus ? most : size_min(most, (size_t)machine->cpus * ROUND_PER_CPU);
    while (capacity < size_min(count, most)) {
        capacity *= 2;
    }
    return capacity;
}

static void record(weft_graph *graph, void *context)
{
    round_plan *round = context;
    round->all->record(graph, round, round->all->owner);
}

weft_status weft_round_plan(const round_plan **round, round_plans *plans, size_t count,
                            weft_error *error)
{
    size_t capacity = weft_round_capacity(plans, count);
    round_plan *found = &plans->by_size[log2_of(capacity)];
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&plans->lock);
    if (!found->plan) {
        *found = (round_plan){.capacity = capacity, .all = plans};
        status = weft_plan_record(&found->plan, plans->runtime, record, found, error);
    }
    pthread_mutex_unlock(&plans->lock);
    *round = found;
    return status;
}

weft_status weft_round_run(weft_run **run, weft_tile *outputs, const round_plan *round,
                           const void *const *inputs, const weft_observer *observer,
                           weft_error *error)
{
    weft_status status = weft_run_open(run, round->plan, error);
    for (size_t i = 0; !status && i < MAX_ROUND_VIEWS; i++) {
        status = round->inputs[i].buffer ? weft_run_bind(*run, round->inputs[i], inputs[i], error)
                                         : WEFT_OK;
    }
    status = status ? status : weft_run_execute(*run, observer, error);
    for (size_t i = 0; !status && i < MAX_ROUND_VIEWS && round->outputs[i].buffer; i++) {
        outputs[i] = weft_run_read(*run, round->outputs[i]);
    }
    return status;
}

void *weft_staging_take(round_plans *plans, size_t bytes)
{
    staging *taken = atomic_exchange(&plans->spare, NULL);
    if (!taken || taken->bytes < bytes) {
        free(taken);
        taken = calloc(1, sizeof *taken + bytes);
        if (!taken) {
            return NULL;
        }
        taken->bytes = bytes;
    }
    return taken->memory;
}

void weft_staging_give_back(round_plans *plans, void *memory)
{
    if (memory) {
        free(atomic_exchange(&plans->spare,
                             (staging *)((char *)memory - offsetof(staging, memory))));
    }
}

weft_status weft_draw_words(uint32_t *words, size_t count, weft_error *error)
{
    return RAND_priv_bytes((unsigned char *)words, (int)(count * sizeof *words)) == 1
               ? WEFT_OK
               : weft_fail(error, WEFT_EXHAUSTED, "OpenSSL gives no random bytes");
}
