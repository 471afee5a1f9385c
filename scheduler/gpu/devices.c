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

unsigned weft_gpus_visible(void)
{
    int count = 0;
    return cudaGetDeviceCount(&count) ? 0 : (unsigned)count;
}

/* This takes a context, so it also finds a GPU that is full or held by another process, for which
 * StarPU would abort. The first answer is kept, since Weft's own use must not shrink it. */
static cudaError_t find_free_memory(size_t *bytes, int gpu)
{
    static _Atomic size_t known[STARPU_MAXCUDADEVS];
    *bytes = atomic_load(&known[gpu]);
    if (*bytes) {
        return cudaSuccess;
    }
    int current = 0;
    size_t total = 0;
    cudaError_t failure = cudaGetDevice(&current);
    failure = failure ? failure : cudaSetDevice(gpu);
    failure = failure ? failure : cudaMemGetInfo(bytes, &total);
    (void)cudaSetDevice(current);
    atomic_store(&known[gpu], failure ? 0 : *bytes);
    return failure;
}

void weft_gpus_find(weft_machine *machine, weft_runtime_info *info, unsigned most)
{
    int count = 0;
    cudaError_t failure = cudaGetDeviceCount(&count);
    count = count < STARPU_MAXCUDADEVS ? count : STARPU_MAXCUDADEVS;
    count = (unsigned)count < most ? count : (int)most;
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
        size_t own = 0;
        failure = failure ? failure : find_free_memory(&own, i);
        memory = own < memory ? own : memory;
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
    (void)snprintf(info->gpu_note, sizeof info->gpu_note, "%d x %.160s, %zu MiB free on each",
                   count, device.name, memory / MEBIBYTE);
}
