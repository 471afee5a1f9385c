/* Which GPUs can be used, and if none, why. */
#include <cuda_runtime_api.h>
#include <starpu.h>
#include <stdlib.h>

#include "scheduler/gpu/gpu.h"

#define OLDEST_ARCHITECTURE 8
#define MEBIBYTE ((size_t)1 << 20)

static const char *explain(cudaError_t failure)
{
    if (failure == cudaErrorInsufficientDriver) {
        return "there is no NVIDIA driver, or it is too old for CUDA 13 (580 or later)";
    }
    return failure && failure != cudaErrorNoDevice ? cudaGetErrorString(failure)
                                                   : "the driver sees no GPU";
}

void weft_gpus_find(weft_machine *machine, weft_runtime_info *info)
{
    int count = 0;
    cudaError_t failure = cudaGetDeviceCount(&count);
    count = count < STARPU_MAXCUDADEVS ? count : STARPU_MAXCUDADEVS;
    struct cudaDeviceProp device = {0};
    size_t memory = SIZE_MAX;
    machine->gpus = 0;
    for (int i = 0; i < count && !failure; i++) {
        failure = cudaGetDeviceProperties(&device, i);
        if (!failure && device.major < OLDEST_ARCHITECTURE) {
            (void)snprintf(info->gpu_note, sizeof info->gpu_note,
                           "GPU %d (%.80s) is older than compute capability %d.0; to use the "
                           "others, leave it out of CUDA_VISIBLE_DEVICES",
                           i, device.name, OLDEST_ARCHITECTURE);
            return;
        }
        memory = device.totalGlobalMem < memory ? device.totalGlobalMem : memory;
    }
    if (failure || !count) {
        (void)cudaGetLastError();
        (void)snprintf(info->gpu_note, sizeof info->gpu_note, "%s", explain(failure));
        return;
    }
    machine->gpus = (unsigned)count;
    machine->gpu_memory = (memory / MEBIBYTE * 9 + 9) / 10 * MEBIBYTE;
    /* StarPU's own limit holds for plans too. */
    const char *limit = getenv("STARPU_LIMIT_CUDA_MEM");
    size_t mebibytes = limit ? strtoul(limit, NULL, 10) : 0;
    if (mebibytes && mebibytes < machine->gpu_memory / MEBIBYTE) {
        machine->gpu_memory = mebibytes * MEBIBYTE;
    }
    (void)snprintf(info->gpu_note, sizeof info->gpu_note, "%d x %.160s, %zu MiB each", count,
                   device.name, memory / MEBIBYTE);
}
