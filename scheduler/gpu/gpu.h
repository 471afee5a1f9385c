/* Runs on GPUs. In a build without CUDA, absent.c stands for all of this folder. */
#ifndef WEFT_SCHEDULER_GPU_GPU_H
#define WEFT_SCHEDULER_GPU_GPU_H

#include "scheduler/state.h"

unsigned weft_gpus_visible(void);

/* Fills in how many of the first `most` GPUs are usable, their memory, and the note about them. */
void weft_gpus_find(weft_machine *machine, weft_runtime_info *info, unsigned most);

/* Runs a sharded plan, and leaves its outputs in the run's arena. The workers must be awake. */
weft_status weft_gpu_execute(weft_run *run, progress *state, weft_error *error);

/* Gives up all that StarPU holds of a run, which wipes it if it is secret. */
void weft_gpu_run_wipe(weft_run *run);

void weft_gpu_run_destroy(weft_run *run);

#endif
