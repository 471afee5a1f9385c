/* What a run on GPUs keeps from one execution to the next. */
#ifndef WEFT_SCHEDULER_GPU_RUN_H
#define WEFT_SCHEDULER_GPU_RUN_H

#include <cuda_runtime_api.h>
#include <starpu.h>
#include <stdatomic.h>

#include "scheduler/gpu/gpu.h"

typedef struct gpu_run gpu_run;

/* A unit, with each piece that it touches once. */
typedef struct gpu_unit {
    gpu_run *owner;
    size_t index;
    size_t *pieces;
    starpu_data_handle_t *handles; /* of those pieces, then of the scratch */
    enum starpu_data_access_mode *modes;
    size_t piece_count;
    size_t scratch;

    cudaGraphExec_t graph;
    weft_tile *captured; /* where the handles' data lay when it was captured */
} gpu_unit;

struct gpu_run {
    weft_run *run;
    unsigned first_gpu;            /* concurrent runs start on different ones */
    starpu_data_handle_t *handles; /* of each piece */
    starpu_data_handle_t scratch;
    bool pinned; /* the run's arena */
    gpu_unit *units;
    atomic_size_t (*bytes)[2]; /* that came to each device, from the host and from GPUs */

    /* After a failure the remaining tasks and transfers do nothing, so the run drains. */
    atomic_bool failed;
    weft_error failure;
    _Atomic double starving_since;
};

void weft_gpu_fail(gpu_run *self, const char *what, const char *cause);

/* The data of a piece on one device, as StarPU holds it. Its words are NULL if memory ran out. */
typedef struct piece_data {
    enum starpu_data_interface_id id;
    weft_tile tile;
    gpu_run *owner;
} piece_data;

/* A piece that lies at `home`; or, if that has no words, wherever StarPU puts it. */
starpu_data_handle_t weft_piece_register(gpu_run *owner, weft_tile home, size_t stride);

/* Changes how much pinned memory StarPU may hold before it has to give up what it has cached. */
void weft_allow_pinning(long long bytes);

/* Counts the units of all runs that are executing, since only their end can free memory. */
void weft_unit_begins(void);
void weft_unit_ends(void);

/* Sets the tiles of the unit's tasks, given the piece_data of its handles. */
void weft_unit_place_tiles(gpu_unit *unit, void *const *data);

/* Queues a unit on the calling CUDA worker's stream. */
void weft_unit_launch(void *data[], void *unit);

/* Of a handle that has been acquired. Its words are NULL if they could not be brought there. */
weft_tile weft_piece_on_host(starpu_data_handle_t handle);
void weft_copy_on_host(weft_tile to, weft_tile from);

#endif
