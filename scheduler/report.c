/* What an observer is told. */
#include <math.h>
#include <time.h>

#include "scheduler/state.h"

#define PROGRESS_INTERVAL 0.1

double weft_clock(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static size_t phase_of(const schedule *plan, size_t unit)
{
    return plan->graph->tasks[plan->units[unit].first_task].phase;
}

void weft_report_progress(progress *state, const weft_run *run, size_t unit, double seconds_done)
{
    const schedule *plan = &run->plan->schedule;
    double now = weft_clock();
    if (now < state->next) {
        return;
    }
    state->next = now + PROGRESS_INTERVAL;
    if (state->observer && state->observer->progress) {
        state->observer->progress(state->observer->context,
                                  plan->graph->phases[phase_of(plan, unit)],
                                  plan->seconds > 0 ? fmin(1, seconds_done / plan->seconds) : 0);
    }
}

void weft_report_finish(const weft_observer *observer, weft_run *run)
{
    if (!observer || !observer->finished) {
        return;
    }
    const schedule *plan = &run->plan->schedule;
    weft_report report = {
        .seconds = weft_clock() - run->started,
        .phases = run->phases,
        .events = run->events,
        .event_count = plan->unit_count,
    };
    for (size_t p = 0; p < plan->graph->phase_count; p++) {
        run->phases[p] = (weft_phase_time){.start = INFINITY};
    }
    for (size_t u = 0; u < plan->unit_count; u++) {
        weft_event *event = &run->events[u];
        weft_phase_time *phase = &run->phases[phase_of(plan, u)];
        event->name = weft_unit_name(plan, &plan->units[u]);
        event->phase = phase->name = plan->graph->phases[phase_of(plan, u)];
        phase->start = fmin(phase->start, event->start);
        phase->end = fmax(phase->end, event->end);
        phase->busy += event->end - event->start;
    }
    for (size_t p = 0; p < plan->graph->phase_count; p++) {
        if (run->phases[p].name) {
            run->phases[report.phase_count++] = run->phases[p];
        }
    }
    observer->finished(observer->context, &report);
}
