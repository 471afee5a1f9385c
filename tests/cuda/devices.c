#include "tests/cuda/devices.h"

#include <criterion/criterion.h>
#include <criterion/logging.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef WEFT_EMULATED
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* StarPU calibrates once for each number of devices, which is quick only while they are tiny. */
static void emulate(unsigned count)
{
    char number[16];
    char cache[4096];
    (void)snprintf(number, sizeof number, "%u", count);
    (void)snprintf(cache, sizeof cache, "%s-cache/%u", WEFT_COMMAND, count);
    setenv("WEFT_EMULATED_GPUS", number, 1);
    setenv("XDG_CACHE_HOME", cache, 1);
    setenv("WEFT_EMULATED_MEMORY_MIB", "1", 1);
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", 1, 0);
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawn(&child, WEFT_COMMAND, &quiet, NULL, (char *[]){"weft", "doctor", NULL},
                             environ),
                 0);
    cr_assert(waitpid(child, &status, 0) == child && status == 0, "the calibration failed");
    posix_spawn_file_actions_destroy(&quiet);
    unsetenv("WEFT_EMULATED_MEMORY_MIB");
}
#endif

void need_gpus(unsigned count)
{
#ifdef WEFT_EMULATED
    emulate(count);
#else
    int found = 0;
    if (cudaGetDeviceCount(&found) != cudaSuccess || found < (int)count) {
        cr_log_warn("%s skipped: it needs %u GPUs", criterion_current_test->name, count);
        cr_skip_test();
    }
#endif
}
