/* Binding, executing and reading a run. */
#include "scheduler/engine.h"
#include "scheduler/gpu/gpu.h"

weft_status weft_run_bind(weft_run *run, weft_view input, const uint32_t *words, weft_error *error)
{
    const weft_graph *graph = run->plan->graph;
    if (!input.buffer) {
        return WEFT_OK;
    }
    if (!weft_view_valid(graph, input) || graph->buffers[input.buffer].role != BUFFER_INPUT) {
        return weft_fail(error, WEFT_INVALID, "only an input of the plan can be bound");
    }
    /* Recording has made sure that no task writes it. */
    run->words[input.buffer] = (uint32_t *)words;
    return WEFT_OK;
}

/* On GPUs each unit sets its tiles again, once StarPU has placed its data. */
static weft_status place_tiles(weft_run *run, weft_error *error)
{
    const weft_graph *graph = run->plan->graph;
    bool placed = run->warm && !run->plan->info.gpus; /* so that only inputs can have moved */
    weft_tile *tile = run->tiles;
    for (size_t t = 0; t < graph->task_count; t++) {
        if (placed && !run->reads_input[t]) {
            tile += run->first_tile[t + 1] - run->first_tile[t];
            continue;
        }
        for (size_t i = 0; i < graph->tasks[t].view_count; i++) {
            weft_view view = graph->tasks[t].views[i];
            bool input = graph->buffers[view.buffer].role == BUFFER_INPUT;
            if (input && !run->words[view.buffer]) {
                return weft_fail(error, WEFT_INVALID, "input '%s' is not bound",
                                 graph->buffers[view.buffer].name);
            }
            run->reads_input[t] |= input;
            *tile++ = weft_view_tile(graph, view, run->words[view.buffer]);
        }
    }
    return WEFT_OK;
}

void weft_run_unit(weft_run *run, size_t unit, unsigned cpu)
{
    const schedule *plan = &run->plan->schedule;
    size_t first = plan->units[unit].first_task;
    weft_event *event = &run->events[unit];
    event->worker = run->plan->runtime->machine.gpus + cpu;
    event->start = weft_clock() - run->started;
    for (size_t t = first; t < first + plan->units[unit].task_count; t++) {
        const graph_task *task = &plan->graph->tasks[t];
        task->kind->cpu(&(weft_task){
            .arguments = task->arguments,
            .tiles = &run->tiles[run->first_tile[t]],
            .tile_count = task->view_count,
            .scratch = run->arena + run->plan->buffer_bytes + cpu * plan->scratch,
        });
    }
    if (run->plan->graph->secret) {
        weft_secrets_wipe_stack();
    }
    event->end = weft_clock() - run->started;
}

static void run_here(weft_run *run, progress *state)
{
    const schedule *plan = &run->plan->schedule;
    double done = 0;
    for (size_t u = 0; u < plan->unit_count; u++) {
        weft_report_progress(state, run, u, done);
        weft_run_unit(run, u, 0);
        done += plan->units[u].seconds;
    }
}

static weft_status run_on_workers(weft_run *run, progress *state, weft_error *error)
{
    weft_status status = weft_engine_wake(run->plan->runtime->topology, error);
    if (!status) {
        weft_expect_units(run);
        status = (run->plan->info.gpus ? weft_gpu_execute : weft_dispatch)(run, state, error);
        weft_engine_rest();
    }
    return status;
}

weft_status weft_run_execute(weft_run *run, const weft_observer *observer, weft_error *error)
{
    run->executed = false;
    weft_status status = place_tiles(run, error);
    if (status) {
        return status;
    }
    for (unsigned d = 0; d <= run->plan->runtime->machine.gpus; d++) {
        run->devices[d] = (weft_device_use){.gpu = (int)d - 1};
    }
    run->started = weft_clock();
    progress state = {observer, run->started};
    if (run->plan->info.on_calling_thread || (weft_engine_inherited() && !run->plan->info.gpus)) {
        run_here(run, &state);
    } else {
        status = run_on_workers(run, &state, error);
    }
    if (!status) {
        if (run->warm) {
            weft_plan_learn(run->plan, weft_clock() - run->started);
        }
        run->executed = run->warm = true;
        weft_report_finish(observer, run);
    }
    return status;
}

weft_tile weft_run_read(const weft_run *run, weft_view output)
{
    const weft_graph *graph = run->plan->graph;
    if (!run->executed || !weft_view_valid(graph, output) ||
        !graph->buffers[output.buffer].output) {
        return (weft_tile){0};
    }
    return weft_view_tile(graph, output, run->words[output.buffer]);
}
