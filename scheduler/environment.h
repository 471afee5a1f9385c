/* The settings that StarPU and hwloc take only from the environment. They are set while those
 * libraries start, and the environment is then put back as it was. */
#ifndef WEFT_SCHEDULER_ENVIRONMENT_H
#define WEFT_SCHEDULER_ENVIRONMENT_H

#include <stddef.h>

typedef struct saved_environment {
    const char *added[16];
    size_t count;
    char *hidden[64]; /* the user's entries, in order */
    size_t hidden_count;
} saved_environment;

/* `calibration` is the folder for StarPU's measurements, or NULL when only hwloc starts. */
void weft_environment_enter(saved_environment *saved, const char *calibration, size_t gpu_memory);
void weft_environment_leave(saved_environment *saved);

#endif
