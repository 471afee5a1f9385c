/* The folder in which StarPU keeps its measurements of the machine. StarPU aborts if it cannot
 * write there, or if it finds a file that another start has half written. */
#ifndef WEFT_SCHEDULER_CALIBRATION_H
#define WEFT_SCHEDULER_CALIBRATION_H

#include <limits.h>
#include <stdbool.h>

#include "weft/status.h"

typedef struct calibration {
    char path[PATH_MAX];
    int folder;     /* locked while StarPU starts */
    bool complete;  /* the last start here got to its end */
    bool temporary; /* the user's cache is not writable */
} calibration;

/* StarPU measures again when it sees another number of GPUs, so each number has a folder. */
weft_status weft_calibration_open(calibration *files, unsigned gpus, weft_error *error);

/* Call this once StarPU has started, or failed to. It removes a temporary folder. */
void weft_calibration_close(calibration *files, bool started);

#endif
