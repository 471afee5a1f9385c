/* Groups tasks into units, and finds the dependencies from the overlaps of their views. */
#include <stdlib.h>

#include "graph/history.h"

static void find_predecessors(weft_graph *graph, index_list *after, const history *histories,
                              const graph_task *task)
{
    after->count = 0;
    for (size_t i = 0; i < task->view_count; i++) {
        weft_view view = task->views[i];
        char access = weft_task_access(task, i);
        if (!weft_history_follow(graph, after, &histories[view.buffer], view, access) &&
            access != 'w') {
            weft_graph_fail(graph, WEFT_INVALID, "task '%s' reads '%s' before it is written",
                            task->kind->name, graph->buffers[view.buffer].name);
        }
    }
    weft_list_normalise(after);
}

static void note_accesses(schedule *plan, history *histories, const graph_task *task, size_t unit)
{
    for (size_t i = 0; i < task->view_count; i++) {
        weft_view view = task->views[i];
        weft_list_add(plan->graph, &plan->buffers[view.buffer].users, unit);
        weft_history_note(plan->graph, &histories[view.buffer], view, weft_task_access(task, i),
                          unit);
    }
}

/* Of the task, with the rest of its round in one direction. */
static double seconds_along(const weft_graph *graph, const graph_task *task, int step)
{
    const graph_task *end = step > 0 ? &graph->tasks[graph->task_count - 1] : graph->tasks;
    double seconds = weft_cpu_seconds(graph, task->cost);
    for (; task->round && task != end && task[step].round == task->round; task += step) {
        seconds += weft_cpu_seconds(graph, task[step].cost);
    }
    return seconds;
}

/* A short task or round joins the short unit that it has to wait for anyway. */
static bool joins_last_unit(const schedule *plan, const graph_task *task, const index_list *after)
{
    if (plan->unit_count == 0) {
        return false;
    }
    const graph_task *previous = task - 1;
    if (task->round && task->round == previous->round) {
        return true;
    }
    double brief = plan->graph->machine.grain / 4;
    return !plan->graph->sharded && after->count &&
           after->items[after->count - 1] == plan->unit_count - 1 &&
           task->phase == previous->phase && seconds_along(plan->graph, task, 1) < brief &&
           seconds_along(plan->graph, previous, -1) < brief;
}

static void place_task(schedule *plan, size_t index, const index_list *after)
{
    weft_graph *graph = plan->graph;
    if (!joins_last_unit(plan, &graph->tasks[index], after)) {
        plan->units[plan->unit_count++].first_task = index;
    }
    schedule_unit *unit = &plan->units[plan->unit_count - 1];
    unit->task_count++;
    unit->seconds += weft_task_seconds(graph, &graph->tasks[index]);
    for (size_t i = 0; i < after->count && after->items[i] < plan->unit_count - 1; i++) {
        size_t level = plan->units[after->items[i]].level + 1;
        unit->level = level > unit->level ? level : unit->level;
        weft_list_add(graph, &unit->after, after->items[i]);
    }
}

void weft_schedule_find_units(schedule *plan)
{
    weft_graph *graph = plan->graph;
    history *histories = weft_histories_create(graph);
    if (!histories) {
        return;
    }
    index_list after = {0};
    for (size_t t = 0; t < graph->task_count && !graph->status; t++) {
        find_predecessors(graph, &after, histories, &graph->tasks[t]);
        place_task(plan, t, &after);
        note_accesses(plan, histories, &graph->tasks[t], plan->unit_count - 1);
    }
    for (size_t b = 0; b < graph->buffer_count && !graph->sharded; b++) {
        const graph_buffer *buffer = &graph->buffers[b];
        weft_view whole = {b, 0, buffer->rows, 0, buffer->columns};
        if (buffer->output && !weft_history_follow(graph, &after, &histories[b], whole, 'r')) {
            weft_graph_fail(graph, WEFT_INVALID, "output '%s' is not written whole", buffer->name);
        }
    }
    free(after.items);
    weft_histories_release(graph, histories);
}
