/* A build without CUDA finds no GPU, so no plan is ever sharded. */
#include "scheduler/gpu/gpu.h"

static const char reason[] = "this build has no CUDA support; scripts/setup --cuda makes one";

unsigned weft_gpus_visible(void)
{
    return 0;
}

void weft_gpus_find(weft_machine *machine, weft_runtime_info *info, unsigned most)
{
    (void)most;
    machine->gpus = 0;
    (void)snprintf(info->gpu_note, sizeof info->gpu_note, "%s", reason);
}

weft_status weft_gpu_execute(weft_run *run, progress *state, weft_error *error)
{
    (void)run;
    (void)state;
    return weft_fail(error, WEFT_EXHAUSTED, "%s", reason);
}

void weft_gpu_run_destroy(weft_run *run)
{
    (void)run;
}

void weft_gpu_run_wipe(weft_run *run)
{
    (void)run;
}
