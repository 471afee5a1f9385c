/* The warm median of repeated runs. */
#ifndef WEFT_CLI_BENCH_TIMING_H
#define WEFT_CLI_BENCH_TIMING_H

#include "weft/plan.h"

typedef struct timing {
    double seconds; /* the median */
    size_t runs;
    size_t uploaded_bytes, replays; /* by all the GPUs, in the last run */
} timing;

typedef weft_status timed_work(void *context, const weft_observer *observer, weft_error *error);

/* Runs the work to warm it up, and then for about a second, but at least three times. */
weft_status time_work(timing *result, timed_work *work, void *context, weft_error *error);

#endif
