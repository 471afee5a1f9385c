/* Opening and closing runs: their memory, within the runtime's budget. */
#include <stdlib.h>
#include <string.h>

#include "scheduler/gpu/gpu.h"

/* Rounded up, so that nothing is said to need none. */
static size_t kibibytes(size_t bytes)
{
    return weft_round_up(bytes, 1024) / 1024;
}

/* Between arenas further apart in size, taking one over would give back or add most of it. */
#define SIMILAR_SIZE 4

static void destroy_run(weft_run *run)
{
    weft_dispatch_destroy(run->dispatch);
    weft_gpu_run_destroy(run);
    weft_arena_unmap(run->arena, run->plan->arena_bytes);
    pthread_cond_destroy(&run->finished);
    pthread_mutex_destroy(&run->lock);
    free((void *)run->done);
    free(run->devices);
    free((void *)run->words);
    free(run->tiles);
    free(run->first_tile);
    free(run->reads_input);
    free(run->events);
    free(run->phases);
    free(run);
}

static void place_buffers(weft_run *run)
{
    const weft_plan *plan = run->plan;
    for (size_t b = 0; b < plan->graph->buffer_count; b++) {
        run->words[b] = plan->offsets[b] == NO_INDEX
                            ? plan->graph->buffers[b].words
                            : (uint32_t *)(void *)(run->arena + plan->offsets[b]);
    }
}

/* The run takes over `arena`, if there is one, also when this fails. */
static weft_run *create_run(weft_plan *plan, void *arena)
{
    const weft_graph *graph = plan->schedule.graph;
    weft_run *run = calloc(1, sizeof *run);
    if (!run) {
        weft_arena_unmap(arena, plan->arena_bytes);
        return NULL;
    }
    run->plan = plan;
    pthread_mutex_init(&run->lock, NULL);
    pthread_cond_init(&run->finished, NULL);
    run->first_tile = calloc(graph->task_count + 1, sizeof *run->first_tile);
    if (run->first_tile) {
        for (size_t t = 0; t < graph->task_count; t++) {
            run->first_tile[t + 1] = run->first_tile[t] + graph->tasks[t].view_count;
        }
        run->tiles = calloc(run->first_tile[graph->task_count] + 1, sizeof *run->tiles);
    }
    run->reads_input = calloc(graph->task_count + 1, sizeof *run->reads_input);
    run->words = (uint32_t **)calloc(plan->graph->buffer_count, sizeof *run->words);
    run->events = calloc(plan->schedule.unit_count + 1, sizeof *run->events);
    run->phases = calloc(graph->phase_count, sizeof *run->phases);
    run->done = calloc(plan->schedule.unit_count + 1, sizeof *run->done);
    run->devices = calloc(1 + plan->runtime->machine.gpus, sizeof *run->devices);
    run->arena = arena ? arena : weft_arena_map(plan->runtime->topology, plan->arena_bytes);
    if (!run->tiles || !run->reads_input || !run->words || !run->events || !run->phases ||
        !run->done || !run->devices || !run->arena) {
        destroy_run(run);
        return NULL;
    }
    place_buffers(run);
    return run;
}

/* Unlinks the latest idle run of a plan, or for NULL the oldest of all. The lock is held. */
static weft_run *take_idle(weft_runtime *runtime, const weft_plan *plan)
{
    for (weft_run **link = &runtime->idle; *link; link = &(*link)->next_idle) {
        weft_run *run = *link;
        if (plan ? run->plan == plan : !run->next_idle) {
            *link = run->next_idle;
            return run;
        }
    }
    return NULL;
}

static bool discard_idle(weft_runtime *runtime, const weft_plan *plan)
{
    weft_run *run = take_idle(runtime, plan);
    if (!run) {
        return false;
    }
    runtime->reserved -= run->plan->info.peak_bytes;
    destroy_run(run);
    return true;
}

void weft_runs_discard(weft_plan *plan)
{
    pthread_mutex_lock(&plan->runtime->lock);
    while (discard_idle(plan->runtime, plan)) {
    }
    pthread_mutex_unlock(&plan->runtime->lock);
}

static bool can_inherit(const weft_plan *heir, const weft_plan *plan)
{
    return plan->openings == 1 && !plan->info.gpus && !heir->info.gpus &&
           plan->graph->secret == heir->graph->secret &&
           plan->arena_bytes / SIMILAR_SIZE <= heir->arena_bytes &&
           heir->arena_bytes / SIMILAR_SIZE <= plan->arena_bytes;
}

/* Where sizes change with every run, each plan runs once, and fresh pages would take as long as its
 * work. So a new run gets the warm arena of such a plan, if one is idle. The lock is held. */
static void *inherit_arena(const weft_plan *heir)
{
    weft_runtime *runtime = heir->runtime;
    weft_run *run = runtime->idle;
    while (run && !can_inherit(heir, run->plan)) {
        run = run->next_idle;
    }
    if (!run) {
        return NULL;
    }
    void *arena = weft_arena_resize(run->arena, run->plan->arena_bytes, heir->arena_bytes);
    if (arena) {
        run->arena = NULL;
        discard_idle(runtime, run->plan);
    }
    return arena;
}

static weft_status reserve_run(weft_run **run, weft_plan *plan, weft_error *error)
{
    weft_runtime *runtime = plan->runtime;
    size_t needed = plan->info.peak_bytes;
    size_t budget = runtime->machine.memory;
    if (needed > budget) {
        return weft_fail(error, WEFT_EXHAUSTED,
                         "the plan needs %zu KiB, and the memory budget is %zu KiB",
                         kibibytes(needed), kibibytes(budget));
    }
    void *arena = inherit_arena(plan);
    while (runtime->reserved > budget - needed) {
        if (!discard_idle(runtime, NULL)) {
            weft_arena_unmap(arena, plan->arena_bytes);
            return weft_fail(error, WEFT_EXHAUSTED,
                             "the plan needs %zu KiB, and other runs hold %zu KiB of the memory "
                             "budget of %zu KiB",
                             kibibytes(needed), kibibytes(runtime->reserved), kibibytes(budget));
        }
    }
    do {
        *run = create_run(plan, arena);
        arena = NULL;
    } while (!*run && discard_idle(runtime, NULL));
    if (!*run) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory: the plan needs %zu KiB",
                         kibibytes(needed));
    }
    weft_status status = weft_secrets_guard(*run, error);
    if (status) {
        destroy_run(*run);
        *run = NULL;
        return status;
    }
    runtime->reserved += needed;
    return WEFT_OK;
}

weft_status weft_run_open(weft_run **run, weft_plan *plan, weft_error *error)
{
    pthread_mutex_lock(&plan->runtime->lock);
    *run = take_idle(plan->runtime, plan);
    weft_status status = *run ? WEFT_OK : reserve_run(run, plan, error);
    plan->openings += !status;
    pthread_mutex_unlock(&plan->runtime->lock);
    return status;
}

void weft_run_close(weft_run *run)
{
    if (!run) {
        return;
    }
    const weft_graph *graph = run->plan->graph;
    for (size_t b = 0; b < graph->buffer_count; b++) {
        if (graph->buffers[b].role == BUFFER_INPUT) {
            run->words[b] = NULL;
        }
    }
    if (graph->secret) {
        weft_gpu_run_wipe(run);
        explicit_bzero(run->arena, run->plan->arena_bytes);
    }
    run->executed = false;
    weft_runtime *runtime = run->plan->runtime;
    pthread_mutex_lock(&runtime->lock);
    run->next_idle = runtime->idle;
    runtime->idle = run;
    pthread_mutex_unlock(&runtime->lock);
}
