#ifndef WEFT_SCHEDULER_GPU_PREPARE_H
#define WEFT_SCHEDULER_GPU_PREPARE_H

#include "scheduler/gpu/run.h"

/* Sets run->gpu, which is to be destroyed even if this returns false for lack of memory. */
bool weft_gpu_prepare(weft_run *run);

/* Gives handles to the pieces of one role. Those of inputs last for one execution. */
void weft_gpu_register(gpu_run *self, buffer_role role);

/* The same for all that lasts until the run is wiped or destroyed, and for the scratch. */
void weft_gpu_register_lasting(gpu_run *self);

void weft_gpu_unregister(gpu_run *self, bool only_inputs);

#endif
