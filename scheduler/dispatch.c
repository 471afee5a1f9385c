/* A run as StarPU tasks on CPUs. All of them share the run's arena, so the tasks carry the
 * schedule's dependencies and no data handles. They are built once, and submitted for each run. */
#include <starpu.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "scheduler/engine.h"
#include "scheduler/state.h"

/* Units that wait for the same many units share one empty task that does. */
#define JOIN_THRESHOLD 4
#define PRIORITIES 64

typedef struct job {
    struct starpu_task task;
    struct dispatch *dispatch;
    size_t unit;
    atomic_bool done;
} job;

typedef struct dispatch {
    weft_run *run;
    job *jobs; /* one for each unit, then the joins */
    size_t job_count;
    atomic_size_t unfinished;
    pthread_mutex_t lock;
    pthread_cond_t finished;
} dispatch;

static void execute(void *buffers[], void *argument)
{
    (void)buffers;
    job *self = argument;
    dispatch *all = self->dispatch;
    weft_run_unit(all->run, self->unit, (unsigned)starpu_worker_get_id());
    atomic_store(&self->done, true);
    if (atomic_fetch_sub(&all->unfinished, 1) == 1) {
        pthread_mutex_lock(&all->lock);
        pthread_cond_signal(&all->finished);
        pthread_mutex_unlock(&all->lock);
    }
}

static struct starpu_codelet codelet = {.cpu_funcs = {execute}, .name = "weft"};

static struct starpu_task *add_job(dispatch *all)
{
    job *added = &all->jobs[all->job_count];
    starpu_task_init(&added->task);
    added->task.detach = 0;
    added->task.cl_arg = added;
    added->dispatch = all;
    added->unit = all->job_count++;
    return &added->task;
}

static bool same_list(const index_list *a, const index_list *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

static void declare_dependencies(dispatch *all, struct starpu_task **earlier)
{
    const schedule *plan = &all->run->plan->schedule;
    struct starpu_task *join = NULL;
    for (size_t u = 0; u < plan->unit_count; u++) {
        const index_list *after = &plan->units[u].after;
        bool shares_next = after->count > JOIN_THRESHOLD && u + 1 < plan->unit_count &&
                           same_list(after, &plan->units[u + 1].after);
        if (!join) {
            for (size_t i = 0; i < after->count; i++) {
                earlier[i] = &all->jobs[after->items[i]].task;
            }
            join = shares_next ? add_job(all) : NULL;
            starpu_task_declare_deps_array(join ? join : &all->jobs[u].task, (unsigned)after->count,
                                           earlier);
        }
        if (join) {
            starpu_task_declare_deps_array(&all->jobs[u].task, 1, &join);
        }
        join = shares_next ? join : NULL;
    }
}

static dispatch *create(weft_run *run)
{
    const schedule *plan = &run->plan->schedule;
    dispatch *all = calloc(1, sizeof *all);
    job *jobs = calloc(2 * plan->unit_count, sizeof *jobs);
    struct starpu_task **earlier = (struct starpu_task **)calloc(plan->unit_count, sizeof(void *));
    if (!all || !jobs || !earlier) {
        free(all);
        free(jobs);
        free((void *)earlier);
        return NULL;
    }
    all->run = run;
    all->jobs = jobs;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->finished, NULL);
    double longest = 1e-9;
    for (size_t u = 0; u < plan->unit_count; u++) {
        longest = plan->units[u].remaining > longest ? plan->units[u].remaining : longest;
    }
    for (size_t u = 0; u < plan->unit_count; u++) {
        struct starpu_task *task = add_job(all);
        task->cl = &codelet;
        task->priority = (int)(PRIORITIES * plan->units[u].remaining / longest);
    }
    declare_dependencies(all, earlier);
    free((void *)earlier);
    return all;
}

void weft_dispatch_destroy(dispatch *all)
{
    if (!all) {
        return;
    }
    for (size_t j = 0; j < all->job_count; j++) {
        starpu_task_clean(&all->jobs[j].task);
    }
    pthread_cond_destroy(&all->finished);
    pthread_mutex_destroy(&all->lock);
    free(all->jobs);
    free(all);
}

static void report(dispatch *all, progress *state)
{
    const schedule *plan = &all->run->plan->schedule;
    size_t current = plan->unit_count - 1;
    double done = 0;
    for (size_t u = plan->unit_count; u-- > 0;) {
        if (atomic_load(&all->jobs[u].done)) {
            done += plan->units[u].seconds;
        } else {
            current = u;
        }
    }
    weft_report_progress(state, all->run, current, done);
}

static void wait_for_units(dispatch *all, progress *state)
{
    while (atomic_load(&all->unfinished)) {
        report(all, state);
        time_t seconds = (time_t)state->next;
        struct timespec until = {seconds, (long)((state->next - (double)seconds) * 1e9)};
        pthread_mutex_lock(&all->lock);
        if (atomic_load(&all->unfinished)) {
            (void)pthread_cond_clockwait(&all->finished, &all->lock, CLOCK_MONOTONIC, &until);
        }
        pthread_mutex_unlock(&all->lock);
    }
}

/* Submitting fails only where no worker could run a task, and there is always a CPU worker. */
static void submit(dispatch *all)
{
    size_t units = all->run->plan->schedule.unit_count;
    atomic_store(&all->unfinished, units);
    for (size_t j = 0; j < all->job_count; j++) {
        job *next = &all->jobs[(j + units) % all->job_count];
        atomic_store(&next->done, false);
        int unused = starpu_task_submit(&next->task);
        (void)unused;
    }
}

weft_status weft_dispatch(weft_run *run, progress *state, weft_error *error)
{
    weft_status status = weft_engine_wake(run->plan->runtime->topology, error);
    if (status) {
        return status;
    }
    run->dispatch = run->dispatch ? run->dispatch : create(run);
    if (run->dispatch) {
        submit(run->dispatch);
        wait_for_units(run->dispatch, state);
        /* StarPU still touches a task after its function has returned. */
        for (size_t j = 0; j < run->dispatch->job_count; j++) {
            int unused = starpu_task_wait(&run->dispatch->jobs[j].task);
            (void)unused;
        }
    } else {
        status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for the plan's tasks");
    }
    weft_engine_rest();
    return status;
}
