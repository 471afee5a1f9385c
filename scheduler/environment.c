#include "scheduler/environment.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add(saved_environment *saved, const char *name, const char *value)
{
    if (!getenv(name) && setenv(name, value, 0) == 0) {
        saved->added[saved->count++] = name;
    }
}

void weft_environment_enter(saved_environment *saved, const char *calibration, size_t gpu_memory)
{
    pthread_mutex_lock(&lock);
    saved->count = 0;
    /* The plugins and the discovery of I/O devices take 20 ms and more, and one opens X11 sockets.
     */
    add(saved, "HWLOC_PLUGINS_PATH", "/nonexistent");
    add(saved, "HWLOC_COMPONENTS", "-linuxio");
    add(saved, "HWLOC_HIDE_ERRORS", "2");
    if (calibration) {
        add(saved, "STARPU_SILENT", "1");
        add(saved, "STARPU_PERF_MODEL_DIR", calibration);
        /* StarPU's own binding mishandles an affinity mask with gaps. */
        add(saved, "STARPU_WORKERS_NOBIND", "1");
        add(saved, "STARPU_WORKERS_GETBIND", "0");
    }
    if (gpu_memory) {
        char mebibytes[32];
        (void)snprintf(mebibytes, sizeof mebibytes, "%zu", gpu_memory >> 20);
        add(saved, "STARPU_LIMIT_CUDA_MEM", mebibytes);
        /* The suballocator takes 32 MiB at a time, and waits for ever where it cannot. */
        add(saved, "STARPU_SUBALLOCATOR", gpu_memory >> 30 ? "1" : "0");
    }
}

void weft_environment_leave(saved_environment *saved)
{
    while (saved->count) {
        (void)unsetenv(saved->added[--saved->count]);
    }
    pthread_mutex_unlock(&lock);
}
