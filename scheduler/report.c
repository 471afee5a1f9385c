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

/* A GPU's events begin when their work is queued, which may be before the last one's ends. */
static void clip_queued_events(weft_run *run)
{
    const schedule *plan = &run->plan->schedule;
    for (size_t u = 0; run->plan->info.gpus && u < plan->unit_count; u++) {
        weft_event *event = &run->events[u];
        for (size_t other = 0; other < plan->unit_count; other++) {
            const weft_event *before = &run->events[other];
            if (before->worker == event->worker && before->end < event->end) {
                event->start = fmax(event->start, before->end);
            }
        }
    }
}

static void add_to_device(weft_run *run, size_t index)
{
    const schedule *plan = &run->plan->schedule;
    const schedule_unit *unit = &plan->units[index];
    const weft_event *event = &run->events[index];
    weft_device_use *use =
        &run->devices[event->worker < run->plan->runtime->machine.gpus ? 1 + event->worker : 0];
    use->busy += event->end - event->start;
    for (size_t t = 0; t < unit->task_count; t++) {
        const graph_task *task = &plan->graph->tasks[unit->first_task + t];
        use->tasks += !task->moves_data;
        use->operations += task->moves_data ? 0 : task->cost.operations;
    }
}

static void add_to_phase(weft_run *run, size_t unit)
{
    const schedule *plan = &run->plan->schedule;
    weft_event *event = &run->events[unit];
    weft_phase_time *phase = &run->phases[phase_of(plan, unit)];
    event->name = weft_unit_name(plan, &plan->units[unit]);
    event->phase = phase->name = plan->graph->phases[phase_of(plan, unit)];
    phase->end = fmax(phase->end, event->end);
    phase->busy += event->end - event->start;
    /* A later phase's tables can be made at any time, so they do not mark its start. */
    if (plan->units[unit].level || phase_of(plan, unit) == phase_of(plan, 0)) {
        phase->start = fmin(phase->start, event->start);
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
        .devices = run->devices,
        .device_count = 1 + run->plan->runtime->machine.gpus,
    };
    for (size_t p = 0; p < plan->graph->phase_count; p++) {
        run->phases[p] = (weft_phase_time){.start = INFINITY};
    }
    clip_queued_events(run);
    for (size_t u = 0; u < plan->unit_count; u++) {
        add_to_phase(run, u);
        add_to_device(run, u);
    }
    for (size_t p = 0; p < plan->graph->phase_count; p++) {
        weft_phase_time phase = run->phases[p];
        phase.start = isfinite(phase.start) ? phase.start : 0;
        if (phase.name) {
            run->phases[report.phase_count++] = phase;
        }
    }
    observer->finished(observer->context, &report);
}
