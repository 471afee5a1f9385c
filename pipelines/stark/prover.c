/* A prover's lifetime, and the plans and keys that it keeps. */
#include "pipelines/stark/prover.h"

#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/security.h"

static void keep_constants(const weft_poseidon2_constants **given, weft_poseidon2_constants *room)
{
    if (*given) {
        *room = **given;
        *given = room;
    }
}

weft_status weft_stark_prover_create(weft_stark_prover **prover, weft_runtime *runtime,
                                     const weft_air *air, const weft_stark_parameters *parameters,
                                     weft_error *error)
{
    *prover = NULL;
    weft_stark_parameters given = parameters ? *parameters : weft_stark_defaults();
    weft_status status = weft_parameters_check(&given, weft_air_describe(air), error);
    if (status) {
        return status;
    }
    size_t seed_size = given.seed ? given.seed_size : 0;
    weft_stark_prover *made =
        seed_size < SIZE_MAX / 2 ? calloc(1, sizeof *made + seed_size + 1) : NULL;
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a prover");
    }
    *made = (weft_stark_prover){runtime, air, given, .most_plans = WEFT_DEFAULT_KEPT_PLANS};
    pthread_mutex_init(&made->lock, NULL);
    made->parameters.seed = given.seed ? memcpy(made->seed, given.seed, seed_size) : NULL;
    keep_constants(&made->parameters.constants.width_16, &made->constants[0]);
    keep_constants(&made->parameters.constants.width_24, &made->constants[1]);
    *prover = made;
    return WEFT_OK;
}

static void destroy_plan(stark_plan *plan)
{
    weft_plan_destroy(plan->plan);
    weft_shape_destroy(&plan->shape);
    free(plan);
}

/* Drops the plans past the first few, unless they are in use. */
static void trim(weft_stark_prover *prover, size_t kept)
{
    size_t place = 0;
    for (stark_plan **link = &prover->plans; *link; place++) {
        stark_plan *plan = *link;
        if (place < kept || plan->users) {
            link = &plan->older;
        } else {
            *link = plan->older;
            destroy_plan(plan);
            prover->info.plans_kept--;
        }
    }
}

void weft_stark_prover_destroy(weft_stark_prover *prover)
{
    if (!prover) {
        return;
    }
    trim(prover, 0);
    while (prover->keys) {
        prover_key *key = prover->keys;
        prover->keys = key->next;
        weft_key_destroy(key);
    }
    pthread_mutex_destroy(&prover->lock);
    free(prover);
}

void weft_stark_prover_keep(weft_stark_prover *prover, size_t plans)
{
    pthread_mutex_lock(&prover->lock);
    trim(prover, prover->most_plans = size_max(1, plans));
    pthread_mutex_unlock(&prover->lock);
}

weft_stark_prover_info weft_stark_prover_describe(weft_stark_prover *prover)
{
    pthread_mutex_lock(&prover->lock);
    weft_stark_prover_info info = prover->info;
    pthread_mutex_unlock(&prover->lock);
    return info;
}

/* NULL without preprocessed columns. The lock is held. */
static weft_status find_key(prover_key **key, weft_stark_prover *prover, const stark_shape *shape,
                            weft_error *error)
{
    *key = prover->keys;
    while (*key && !weft_key_suits(&(*key)->digest, shape)) {
        *key = (*key)->next;
    }
    if (*key || !shape->trees[TREE_PREPROCESSED].count) {
        return WEFT_OK;
    }
    weft_status status = weft_key_create(key, prover->runtime, shape, error);
    if (*key) {
        (*key)->next = prover->keys;
        prover->keys = *key;
        prover->info.keys_made++;
    }
    return status;
}

weft_status weft_stark_prover_key(weft_stark_key *key, weft_stark_prover *prover,
                                  const size_t *rows, weft_error *error)
{
    stark_shape shape;
    prover_key *found = NULL;
    weft_status status = weft_shape_create(&shape, prover->air, rows, &prover->parameters, error);
    pthread_mutex_lock(&prover->lock);
    status = status ? status : find_key(&found, prover, &shape, error);
    pthread_mutex_unlock(&prover->lock);
    weft_shape_destroy(&shape);
    *key = found ? found->digest : (weft_stark_key){0};
    return status;
}

typedef struct recording {
    stark_plan *plan;
    prover_key *key;
} recording;

static void record(weft_graph *graph, void *context)
{
    const recording *job = context;
    weft_stark_record(&job->plan->views, graph, &job->plan->shape, job->plan->traces, job->key);
}

static weft_status make_plan(stark_plan **plan, weft_stark_prover *prover, const weft_trace *traces,
                             weft_error *error)
{
    size_t tables = weft_air_describe(prover->air)->tables;
    recording job = {.plan = calloc(1, sizeof *job.plan + tables * sizeof *traces)};
    if (!job.plan) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a plan");
    }
    size_t rows[WEFT_AIR_MAX_TABLES];
    for (size_t t = 0; t < tables; t++) {
        rows[t] = traces[t].rows;
        job.plan->traces[t] = (weft_trace){.rows = rows[t], .layout = traces[t].layout};
    }
    weft_status status =
        weft_shape_create(&job.plan->shape, prover->air, rows, &prover->parameters, error);
    status = status ? status : find_key(&job.key, prover, &job.plan->shape, error);
    status =
        status ? status : weft_plan_record(&job.plan->plan, prover->runtime, record, &job, error);
    if (status) {
        destroy_plan(job.plan);
        return status;
    }
    *plan = job.plan;
    prover->info.plans_made++;
    prover->info.plans_kept++;
    return WEFT_OK;
}

static bool plan_suits(const stark_plan *plan, const weft_trace *traces)
{
    for (size_t t = 0; t < plan->shape.info->tables; t++) {
        const weft_trace *planned = &plan->traces[t];
        if (traces[t].rows != planned->rows ||
            traces[t].layout.column_major != planned->layout.column_major ||
            traces[t].layout.montgomery != planned->layout.montgomery) {
            return false;
        }
    }
    return true;
}

weft_status weft_prover_take_plan(stark_plan **plan, weft_stark_prover *prover,
                                  const weft_trace *traces, weft_error *error)
{
    pthread_mutex_lock(&prover->lock);
    stark_plan **link = &prover->plans;
    while (*link && !plan_suits(*link, traces)) {
        link = &(*link)->older;
    }
    *plan = *link;
    *link = *plan ? (*plan)->older : NULL;
    weft_status status = *plan ? WEFT_OK : make_plan(plan, prover, traces, error);
    if (*plan) {
        (*plan)->older = prover->plans;
        (*plan)->users++;
        prover->plans = *plan;
    }
    pthread_mutex_unlock(&prover->lock);
    return status;
}

void weft_prover_return_plan(weft_stark_prover *prover, stark_plan *plan)
{
    if (plan) {
        pthread_mutex_lock(&prover->lock);
        plan->users--;
        trim(prover, prover->most_plans);
        pthread_mutex_unlock(&prover->lock);
    }
}

weft_status weft_stark_prover_plan(const weft_plan **plan, weft_stark_prover *prover,
                                   const weft_trace *traces, weft_error *error)
{
    stark_plan *taken;
    weft_status status = weft_prover_take_plan(&taken, prover, traces, error);
    if (plan) {
        *plan = taken ? taken->plan : NULL;
    }
    weft_prover_return_plan(prover, taken);
    return status;
}
