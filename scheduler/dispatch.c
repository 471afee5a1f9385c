/* A run as StarPU tasks on CPUs. All of them share the run's arena, so the tasks carry the
 * schedule's dependencies and no data handles. They are built once, and submitted for each run. */
#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#include "scheduler/state.h"

/* Units that wait for the same many units share one empty task that does. */
#define JOIN_THRESHOLD 4
#define PRIORITIES 64

typedef struct job {
    struct starpu_task task;
    weft_run *run;
    size_t unit;
} job;

typedef struct dispatch {
    weft_run *run;
    job *jobs; /* one for each unit, then the joins */
    size_t job_count;
} dispatch;

static void execute(void *buffers[], void *argument)
{
    (void)buffers;
    job *self = argument;
    weft_run_unit(self->run, self->unit, (unsigned)starpu_worker_get_devid(starpu_worker_get_id()));
    weft_unit_done(self->run, self->unit);
}

int weft_unit_priority(const schedule *plan, size_t unit)
{
    return plan->longest > 0 ? (int)(PRIORITIES * plan->units[unit].remaining / plan->longest) : 0;
}

static struct starpu_codelet codelet = {.cpu_funcs = {execute}, .name = "weft"};

static struct starpu_task *add_job(dispatch *all)
{
    job *added = &all->jobs[all->job_count];
    starpu_task_init(&added->task);
    added->task.detach = 0;
    added->task.cl_arg = added;
    added->run = all->run;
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
    for (size_t u = 0; u < plan->unit_count; u++) {
        struct starpu_task *task = add_job(all);
        task->cl = &codelet;
        task->priority = weft_unit_priority(plan, u);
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
    free(all->jobs);
    free(all);
}

/* Neither call can fail: there is a CPU worker, and this thread is none. */
weft_status weft_dispatch(weft_run *run, progress *state, weft_error *error)
{
    dispatch *all = run->dispatch = run->dispatch ? run->dispatch : create(run);
    if (!all) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the plan's tasks");
    }
    for (size_t j = 0; j < all->job_count; j++) {
        size_t joins_first = (j + run->plan->schedule.unit_count) % all->job_count;
        int unused = starpu_task_submit(&all->jobs[joins_first].task);
        (void)unused;
    }
    weft_wait_for_units(run, state);
    /* StarPU still touches a task after its function has returned. */
    for (size_t j = 0; j < all->job_count; j++) {
        int unused = starpu_task_wait(&all->jobs[j].task);
        (void)unused;
    }
    return WEFT_OK;
}
