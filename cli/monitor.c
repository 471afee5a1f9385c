#include "cli/monitor.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/output.h"

#define PROGRESS_WIDTH 40

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void show_progress(void *context, const char *phase, double fraction)
{
    run_monitor *monitor = context;
    monitor->progress_shown = true;
    (void)fprintf(stderr, "\r%3.0f%%  %-*.*s", 100 * fraction, PROGRESS_WIDTH - 6,
                  PROGRESS_WIDTH - 6, phase ? phase : "");
}

/* Chrome's trace event format: complete events, timed in microseconds. */
static void add_events(json_t *events, const weft_report *report, double start)
{
    for (size_t index = 0; index < report->event_count; index++) {
        const weft_event *event = &report->events[index];
        json_array_append_new(events,
                              json_pack("{s:s, s:s?, s:s, s:i, s:i, s:f, s:f}", "name", event->name,
                                        "cat", event->phase, "ph", "X", "pid", 0, "tid",
                                        (int)event->worker, "ts", 1e6 * (start + event->start),
                                        "dur", 1e6 * (event->end - event->start)));
    }
}

static json_t *device_uses(const weft_report *report)
{
    json_t *devices = json_array();
    for (size_t index = 0; index < report->device_count; index++) {
        const weft_device_use *use = &report->devices[index];
        json_array_append_new(
            devices,
            json_pack("{s:o, s:I, s:f, s:f, s:I, s:I, s:{s:I, s:I, s:I, s:I}}", "name",
                      use->gpu < 0 ? json_string("cpu") : json_sprintf("gpu%d", use->gpu), "tasks",
                      (json_int_t)use->tasks, "busy", use->busy, "operations", use->operations,
                      "bytes_from_host", (json_int_t)use->bytes_from_host, "bytes_from_gpus",
                      (json_int_t)use->bytes_from_gpus, "graphs", "captures",
                      (json_int_t)use->captures, "updates", (json_int_t)use->updates,
                      "instantiations", (json_int_t)use->instantiations, "replays",
                      (json_int_t)use->replays));
    }
    return devices;
}

static void add_numbers(json_t *sums, json_t *more)
{
    const char *key;
    json_t *value;
    json_object_foreach(more, key, value)
    {
        json_t *sum = json_object_get(sums, key);
        if (json_is_integer(value)) {
            json_integer_set(sum, json_integer_value(sum) + json_integer_value(value));
        } else if (json_is_real(value) && strcmp(key, "start") != 0) {
            json_real_set(sum,
                          json_real_value(value) + (strcmp(key, "end") ? json_real_value(sum) : 0));
        } else {
            add_numbers(sum, value);
        }
    }
}

/* Takes over `more`, and adds each of its objects to the one of that name. */
static void merge_by_name(json_t *all, json_t *more)
{
    for (size_t index = 0; index < json_array_size(more); index++) {
        json_t *added = json_array_get(more, index), *same;
        for (size_t place = 0;
             (same = json_array_get(all, place)) &&
             !json_equal(json_object_get(same, "name"), json_object_get(added, "name"));) {
            place++;
        }
        if (same) {
            add_numbers(same, added);
        } else {
            json_array_append(all, added);
        }
    }
    json_decref(more);
}

static void record_report(void *context, const weft_report *report)
{
    run_monitor *monitor = context;
    double start = seconds_now() - report->seconds;
    monitor->first_start = json_array_size(monitor->devices) ? monitor->first_start : start;
    start -= monitor->first_start;
    json_t *phases = json_array();
    for (size_t index = 0; index < report->phase_count; index++) {
        const weft_phase_time *phase = &report->phases[index];
        json_array_append_new(phases, json_pack("{s:s, s:f, s:f, s:f}", "name",
                                                phase->name ? phase->name : "", "start",
                                                start + phase->start, "end", start + phase->end,
                                                "busy", phase->busy));
    }
    merge_by_name(monitor->phases, phases);
    merge_by_name(monitor->devices, device_uses(report));
    answer(monitor->call, "{s:O, s:O}", "phases", monitor->phases, "devices", monitor->devices);
    if (monitor->call->line.timeline) {
        add_events(monitor->events, report, start);
    }
}

void monitor_start(run_monitor *monitor, invocation *call)
{
    *monitor = (run_monitor){
        .observer = {isatty(STDERR_FILENO) ? show_progress : NULL, record_report, monitor},
        .call = call,
        .events = json_array(),
        .phases = json_array(),
        .devices = json_array()};
}

weft_status monitor_finish(run_monitor *monitor, weft_status status)
{
    if (monitor->progress_shown) {
        (void)fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
    }
    if (status == WEFT_OK && monitor->call->line.timeline) {
        output_file file;
        status = output_open(&file, monitor->call->line.timeline, monitor->call->error);
        if (status == WEFT_OK) {
            json_t *trace =
                json_pack("{s:O, s:s}", "traceEvents", monitor->events, "displayTimeUnit", "ms");
            json_dumpf(trace, file.stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
            json_decref(trace);
        }
        status = output_finish(&file, 1, status, monitor->call->error);
    }
    json_decref(monitor->events);
    json_decref(monitor->phases);
    json_decref(monitor->devices);
    return status;
}

static double seconds_of(const json_t *phase, const char *key)
{
    return json_real_value(json_object_get(phase, key));
}

void monitor_print_phases(const invocation *call)
{
    const json_t *phases = json_object_get(call->answer, "phases");
    double total = 0;
    for (size_t index = 0; index < json_array_size(phases); index++) {
        total += seconds_of(json_array_get(phases, index), "busy");
    }
    say(call, "\n%-20s %9s %9s %9s %6s\n", "phase", "from (s)", "to (s)", "busy (s)", "share");
    for (size_t index = 0; index < json_array_size(phases); index++) {
        const json_t *phase = json_array_get(phases, index);
        double busy = seconds_of(phase, "busy");
        say(call, "%-20s %9.3f %9.3f %9.3f %5.0f%%\n",
            json_string_value(json_object_get(phase, "name")), seconds_of(phase, "start"),
            seconds_of(phase, "end"), busy, total > 0 ? 100 * busy / total : 0);
    }
    say(call, "\n");
}
