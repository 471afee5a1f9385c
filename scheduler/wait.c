/* Waiting for a run's units. */
#include <time.h>

#include "scheduler/state.h"

void weft_expect_units(weft_run *run)
{
    run->unfinished = run->plan->schedule.unit_count;
    for (size_t u = 0; u < run->unfinished; u++) {
        atomic_store(&run->done[u], false);
    }
}

void weft_unit_done(weft_run *run, size_t unit)
{
    atomic_store(&run->done[unit], true);
    pthread_mutex_lock(&run->lock);
    if (--run->unfinished == 0) {
        pthread_cond_signal(&run->finished);
    }
    pthread_mutex_unlock(&run->lock);
}

static void report(const weft_run *run, progress *state)
{
    const schedule *plan = &run->plan->schedule;
    size_t current = plan->unit_count - 1;
    double done = 0;
    for (size_t u = plan->unit_count; u-- > 0;) {
        if (atomic_load(&run->done[u])) {
            done += plan->units[u].seconds;
        } else {
            current = u;
        }
    }
    weft_report_progress(state, run, current, done);
}

void weft_wait_for_units(weft_run *run, progress *state)
{
    for (bool waiting = true; waiting;) {
        report(run, state);
        time_t seconds = (time_t)state->next;
        struct timespec until = {seconds, (long)((state->next - (double)seconds) * 1e9)};
        pthread_mutex_lock(&run->lock);
        if (run->unfinished) {
            (void)pthread_cond_clockwait(&run->finished, &run->lock, CLOCK_MONOTONIC, &until);
        }
        waiting = run->unfinished;
        pthread_mutex_unlock(&run->lock);
    }
}
