#include <stdlib.h>

#include "scheduler/state.h"

/* Waking the workers and hearing back from them takes about a grain. */
#define GRAINS_WORTH_DISPATCHING 4

static void describe(weft_plan *plan)
{
    const schedule *made = &plan->schedule;
    const weft_machine *machine = &plan->runtime->machine;
    bool alone = !plan->runtime->has_workers || made->unit_count < 2 ||
                 made->seconds < GRAINS_WORTH_DISPATCHING * made->graph->machine.grain;
    plan->info = (weft_plan_info){
        .tasks = made->graph->task_count,
        .units = made->unit_count,
        .buffers = made->graph->buffer_count - 1,
        .slots = made->slot_count,
        .peak_bytes = made->bytes + made->scratch * (alone ? 1 : machine->cpus),
        .estimated_seconds = made->seconds,
        .on_calling_thread = alone,
    };
}

weft_status weft_plan_create(weft_plan **plan, weft_runtime *runtime, weft_graph *graph,
                             weft_error *error)
{
    *plan = NULL;
    weft_plan *made = weft_graph_allocate(graph, 1, sizeof *made);
    if (!made) {
        weft_status status = weft_graph_status(graph, error);
        weft_graph_destroy(graph);
        return status;
    }
    made->runtime = runtime;
    weft_schedule_build(&made->schedule, graph);
    weft_status status = weft_graph_status(graph, error);
    if (status) {
        weft_plan_destroy(made);
        return status;
    }
    describe(made);
    *plan = made;
    return WEFT_OK;
}

void weft_plan_destroy(weft_plan *plan)
{
    if (plan) {
        weft_runs_discard(plan);
        weft_schedule_release(&plan->schedule);
        weft_graph_destroy(plan->schedule.graph);
    }
}

const weft_plan_info *weft_plan_describe(const weft_plan *plan)
{
    return &plan->info;
}

void weft_plan_write_dot(const weft_plan *plan, FILE *stream)
{
    weft_schedule_write_dot(&plan->schedule, stream);
}
