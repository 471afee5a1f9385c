/* Runtimes, plans and runs, as the scheduler's files share them. */
#ifndef WEFT_SCHEDULER_STATE_H
#define WEFT_SCHEDULER_STATE_H

#include <pthread.h>
#include <stdatomic.h>

#include "graph/shard.h"
#include "scheduler/topology.h"
#include "weft/plan.h"

struct weft_runtime {
    weft_machine machine;
    weft_runtime_info info;
    hwloc_topology_t topology;
    unsigned cpu_workers; /* with no CPUs to compute on, a few still stage uploads */
    bool has_workers;
    bool launch_singly;
    /* How many times its estimate a warm run has lately taken, on the CPUs and on the GPUs. */
    _Atomic double pace[2];

    pthread_mutex_t lock; /* guards the rest */
    size_t reserved;      /* bytes of all runs, open or idle */
    weft_run *idle;       /* closed runs of any plan, the latest first */
};

struct weft_plan {
    weft_runtime *runtime;
    weft_graph *graph; /* as it was recorded */
    sharding shards;   /* of a plan for GPUs */
    schedule schedule; /* of the graph that runs: that one, or else the recorded one */
    size_t *offsets;   /* in a run's arena, of each recorded buffer; or NO_INDEX */
    size_t *homes;     /* the same of each piece: those that the host writes have one */
    size_t buffer_bytes, arena_bytes;
    double estimate; /* seconds for a run, by the cost formulas */
    weft_plan_info info;
    size_t openings; /* of its runs so far; the runtime's lock guards it */
};

struct weft_run {
    weft_plan *plan;
    weft_run *next_idle;
    unsigned char *arena; /* the buffers, then each CPU worker's scratch */
    uint32_t **words;     /* of each recorded buffer */
    weft_tile *tiles;     /* of each view of each task */
    size_t *first_tile;   /* of each task */
    bool *reads_input;    /* of each task */
    weft_event *events;   /* of each unit */
    weft_phase_time *phases;
    weft_device_use *devices;
    double started;
    bool executed, warm;
    bool swappable; /* the arena is not locked, and has to be */
    struct dispatch *dispatch;
    struct gpu_run *gpu;

    atomic_bool *done;    /* for each unit */
    pthread_mutex_t lock; /* guards the count */
    pthread_cond_t finished;
    size_t unfinished;
};

double weft_clock(void);

/* Has later plans chosen between CPUs and GPUs by how long this one really takes. */
void weft_plan_learn(const weft_plan *plan, double seconds);

/* Runs a unit's tasks on the calling thread, and notes the event. */
void weft_run_unit(weft_run *run, size_t unit, unsigned cpu);

/* For StarPU: the higher, the longer the path that still follows. */
int weft_unit_priority(const schedule *plan, size_t unit);

/* Locks a new run's arena, if its graph is secret. */
weft_status weft_secrets_guard(weft_run *run, weft_error *error);

/* Clears what the functions that the caller has called may have left on the stack. */
void weft_secrets_wipe_stack(void);

/* Frees the idle runs of a plan. */
void weft_runs_discard(weft_plan *plan);

/* Tells an observer of the progress, up to ten times a second. */
typedef struct progress {
    const weft_observer *observer;
    double next; /* on weft_clock */
} progress;

void weft_report_progress(progress *state, const weft_run *run, size_t unit, double seconds_done);
void weft_report_finish(const weft_observer *observer, weft_run *run);

/* The calling thread sleeps until the workers have reported each unit as done. */
void weft_expect_units(weft_run *run);
void weft_unit_done(weft_run *run, size_t unit);
void weft_wait_for_units(weft_run *run, progress *state);

/* Runs every unit on StarPU's CPU workers, which must be awake. */
weft_status weft_dispatch(weft_run *run, progress *state, weft_error *error);
void weft_dispatch_destroy(struct dispatch *dispatch);

#endif
