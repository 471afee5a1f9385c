/* Plans, which are graphs prepared for a runtime, and their runs. */
#ifndef WEFT_PLAN_H
#define WEFT_PLAN_H

#include <stdio.h>

#include "weft/graph.h"
#include "weft/runtime.h"

typedef struct weft_plan weft_plan;
typedef struct weft_run weft_run;

/* Takes over the graph, also when it fails. A plan that exceeds the memory budget can be described,
 * but not run. */
WEFT_API weft_status weft_plan_create(weft_plan **plan, weft_runtime *runtime, weft_graph *graph,
                                      weft_error *error);

/* Blocks cut their work coarsely for a machine with GPUs. So this has `record` make a graph for
 * each side, and plans the faster one, which is the one that it recorded last. */
typedef void weft_recorder(weft_graph *graph, void *context);
WEFT_API weft_status weft_plan_record(weft_plan **plan, weft_runtime *runtime,
                                      weft_recorder *record, void *context, weft_error *error);

/* Close the plan's runs first. */
WEFT_API void weft_plan_destroy(weft_plan *plan);

typedef struct weft_plan_info {
    size_t tasks;
    size_t units; /* of scheduling: a round counts once */
    size_t buffers;
    size_t slots;
    size_t peak_bytes;        /* host memory of one run under any schedule, less its inputs */
    double estimated_seconds; /* on one CPU core, by the cost formulas */
    unsigned gpus;            /* that a run uses; 0 where the CPUs are faster */
    bool on_calling_thread;   /* too cheap to dispatch, or only one CPU is used */
} weft_plan_info;

WEFT_API const weft_plan_info *weft_plan_describe(const weft_plan *plan);

/* Writes the units and their dependencies for Graphviz. The caller checks the stream for errors. */
WEFT_API void weft_plan_write_dot(const weft_plan *plan, FILE *stream);

/* One unit's execution. Times are seconds from the start of the run. */
typedef struct weft_event {
    const char *name;
    const char *phase;
    unsigned worker; /* the GPUs come first */
    double start, end;
} weft_event;

typedef struct weft_phase_time {
    const char *name;
    double start, end; /* phases may overlap */
    double busy;       /* summed over the workers */
} weft_phase_time;

/* What all the CPUs did together, or one GPU. */
typedef struct weft_device_use {
    int gpu;      /* its number, or -1 */
    size_t tasks; /* as recorded: the copies that exchanges and uploads take do not count */
    double busy;
    double operations; /* by the cost formulas */
    size_t bytes_from_host, bytes_from_gpus;
    /* CUDA graphs: captures end in an update or an instantiation, and a replay needs no capture. */
    size_t captures, updates, instantiations, replays;
} weft_device_use;

typedef struct weft_report {
    double seconds;
    const weft_phase_time *phases;
    size_t phase_count;
    const weft_event *events;
    size_t event_count;
    const weft_device_use *devices; /* the CPUs, then each GPU */
    size_t device_count;
} weft_report;

/* Either function may be NULL. Both are called on the thread that executes the run. */
typedef struct weft_observer {
    void (*progress)(void *context, const char *phase, double fraction); /* ten times a second */
    void (*finished)(void *context, const weft_report *report);          /* valid during the call */
    void *context;
} weft_observer;

/* Reserves a set of the plan's slots. Any threads may open runs of one plan and execute them at the
 * same time; each run is used by one thread at a time. */
WEFT_API weft_status weft_run_open(weft_run **run, weft_plan *plan, weft_error *error);

/* Gives an input its dense, column-major words, which must stay unchanged while the run executes.
 */
WEFT_API weft_status weft_run_bind(weft_run *run, weft_view input, const uint32_t *words,
                                   weft_error *error);

/* Runs every task and waits for them. It may be called again. `observer` may be NULL. */
WEFT_API weft_status weft_run_execute(weft_run *run, const weft_observer *observer,
                                      weft_error *error);

/* Where a view of an output lies, until the run executes again or closes. For any other view, or
 * before the run has executed, the tile's words are NULL. */
WEFT_API weft_tile weft_run_read(const weft_run *run, weft_view output);

/* Hands the slots back to the plan, which keeps them warm for as long as the budget allows. Those
 * of a plan that has had no other run may pass to the next plan that needs some. */
WEFT_API void weft_run_close(weft_run *run);

#endif
