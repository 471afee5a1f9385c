/* Watches runs, one after another: progress on a terminal, the table of phases, and --timeline. */
#ifndef WEFT_CLI_MONITOR_H
#define WEFT_CLI_MONITOR_H

#include "cli/command.h"

typedef struct run_monitor {
    weft_observer observer;
    invocation *call;
    bool progress_shown;
    json_t *events, *phases, *devices;
    double first_start; /* by seconds_now */
} run_monitor;

void monitor_start(run_monitor *monitor, invocation *call);

/* Clears the progress line, and writes the timeline of a run that gave `status` WEFT_OK. */
weft_status monitor_finish(run_monitor *monitor, weft_status status);

/* Prints the phases of the run that has finished. */
void monitor_print_phases(const invocation *call);

double seconds_now(void);

#endif
