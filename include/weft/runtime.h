/* The devices and the memory budget on which plans run. */
#ifndef WEFT_RUNTIME_H
#define WEFT_RUNTIME_H

#include "weft/machine.h"

typedef struct weft_runtime weft_runtime;

typedef struct weft_runtime_options {
    int cpus; /* WEFT_AUTO: the cores that the process may use, within its cgroup quota */
    int gpus; /* WEFT_AUTO: all that are usable */
    weft_isa isa;
    size_t memory;      /* bytes; 0: physical memory, within the cgroup limit */
    double grain;       /* see weft_machine; 0: 150 microseconds */
    size_t gpu_memory;  /* bytes to use on each GPU; 0: nine tenths of the least that is free */
    bool launch_singly; /* no CUDA graphs */
} weft_runtime_options;

WEFT_API weft_runtime_options weft_runtime_defaults(void);

/* `options` may be NULL. Workers start when a plan first needs them, and sleep between runs. They
 * belong to the process, so runtimes that exist at the same time must ask for the same devices;
 * one with a single CPU and no GPU runs on the calling thread, and goes with any other. In a child
 * forked while they exist, plans for CPUs run on the calling thread, and those for GPUs fail. */
WEFT_API weft_status weft_runtime_create(weft_runtime **runtime,
                                         const weft_runtime_options *options, weft_error *error);

/* Destroy the runtime's plans and provers first. Like every destructor, it accepts NULL. */
WEFT_API void weft_runtime_destroy(weft_runtime *runtime);

WEFT_API const weft_machine *weft_runtime_machine(const weft_runtime *runtime);

typedef struct weft_runtime_info {
    char cpu_model[128];
    char starpu_version[32];
    unsigned max_cpus;  /* the most workers that this StarPU was built for */
    char gpu_note[256]; /* which GPUs are used, or why none is */
} weft_runtime_info;

WEFT_API const weft_runtime_info *weft_runtime_describe(const weft_runtime *runtime);

/* Starts the workers now, so that the first run does not pay for it. */
WEFT_API weft_status weft_runtime_start(weft_runtime *runtime, weft_error *error);

#endif
