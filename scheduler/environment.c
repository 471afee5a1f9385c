#include "scheduler/environment.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static char placeholder[] = "WEFT_HIDDEN=";

static void add(saved_environment *saved, const char *name, const char *value)
{
    if (!getenv(name) && setenv(name, value, 0) == 0) {
        saved->added[saved->count++] = name;
    }
}

/* StarPU aborts on many a value of its own variables, and others would undo the plans' premises. */
static void hide_starpu_variables(saved_environment *saved)
{
    const size_t room = sizeof saved->hidden / sizeof *saved->hidden;
    for (char **entry = environ; entry && *entry && saved->hidden_count < room; entry++) {
        if (strncmp(*entry, "STARPU_", strlen("STARPU_")) == 0) {
            saved->hidden[saved->hidden_count++] = *entry;
            *entry = placeholder;
        }
    }
}

void weft_environment_enter(saved_environment *saved, const char *calibration, size_t gpu_memory)
{
    pthread_mutex_lock(&lock);
    saved->count = saved->hidden_count = 0;
    /* The plugins and I/O discovery take 20 ms and more, and one plugin opens X11 sockets. */
    add(saved, "HWLOC_PLUGINS_PATH", "/nonexistent");
    add(saved, "HWLOC_COMPONENTS", "-linuxio");
    add(saved, "HWLOC_HIDE_ERRORS", "2");
    if (calibration) {
        hide_starpu_variables(saved);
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
    size_t restored = 0;
    for (char **entry = environ; restored < saved->hidden_count && *entry; entry++) {
        *entry = *entry == placeholder ? saved->hidden[restored++] : *entry;
    }
    pthread_mutex_unlock(&lock);
}
