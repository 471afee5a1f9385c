#include "cli/bench/timing.h"

#include <stdlib.h>

#include "cli/monitor.h"

#define FEWEST_RUNS 3
#define MOST_RUNS 31
#define ENOUGH_SECONDS 1.0

static void count_gpu_use(void *context, const weft_report *report)
{
    timing *result = context;
    for (size_t gpu = 1; gpu < report->device_count; gpu++) {
        result->uploaded_bytes += report->devices[gpu].bytes_from_host;
        result->replays += report->devices[gpu].replays;
    }
}

static int compare_seconds(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

weft_status time_work(timing *result, timed_work *work, void *context, weft_error *error)
{
    *result = (timing){0};
    double samples[MOST_RUNS];
    double spent = 0;
    size_t count = 0;
    weft_status status = work(context, NULL, error);
    while (status == WEFT_OK && count < MOST_RUNS &&
           (count < FEWEST_RUNS || spent < ENOUGH_SECONDS || count % 2 == 0)) {
        double start = seconds_now();
        status = work(context, NULL, error);
        samples[count] = seconds_now() - start;
        spent += samples[count++];
    }
    if (status != WEFT_OK) {
        return status;
    }
    qsort(samples, count, sizeof *samples, compare_seconds);
    result->seconds = samples[count / 2];
    result->runs = count;
    /* Making a report takes time, so it gets a run of its own. */
    return work(context, &(weft_observer){.finished = count_gpu_use, .context = result}, error);
}
