#ifndef WEFT_SCHEDULER_GPU_PREPARE_H
#define WEFT_SCHEDULER_GPU_PREPARE_H

#include "scheduler/gpu/run.h"

/* Sets run->gpu, which is to be destroyed even if this returns false for lack of memory. */
bool weft_gpu_prepare(weft_run *run);

/* Gives handles to the scratch, and to the pieces that last until the run is wiped or destroyed. */
void weft_gpu_register_lasting(gpu_run *self);

/* Refills the inputs that are kept, and gives the others handles for one execution. */
void weft_gpu_take_inputs(gpu_run *self);

void weft_gpu_unregister(gpu_run *self, bool only_inputs);

#endif
