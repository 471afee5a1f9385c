/* Building a schedule: units, slots, then the critical path. */
#include "graph/schedule.h"

#include <math.h>
#include <stdlib.h>

void weft_list_add(weft_graph *graph, index_list *list, size_t item)
{
    if (list->count && list->items[list->count - 1] == item) {
        return;
    }
    if (weft_graph_grow(graph, (void *)&list->items, list->count, sizeof item)) {
        list->items[list->count++] = item;
    }
}

static int compare_indices(const void *left, const void *right)
{
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

void weft_list_normalise(index_list *list)
{
    if (list->count < 2) {
        return;
    }
    size_t ascending = 1;
    while (ascending < list->count && list->items[ascending - 1] <= list->items[ascending]) {
        ascending++;
    }
    if (ascending < list->count) {
        qsort(list->items, list->count, sizeof *list->items, compare_indices);
    }
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (list->items[i] != list->items[kept - 1]) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

static void find_critical_path(schedule *plan)
{
    for (size_t u = plan->unit_count; u-- > 0;) {
        schedule_unit *unit = &plan->units[u];
        unit->remaining += unit->seconds;
        plan->seconds += unit->seconds;
        plan->longest = fmax(plan->longest, unit->remaining);
        for (size_t i = 0; i < unit->after.count; i++) {
            schedule_unit *earlier = &plan->units[unit->after.items[i]];
            earlier->remaining = fmax(earlier->remaining, unit->remaining);
        }
    }
}

void weft_schedule_build(schedule *plan, weft_graph *graph)
{
    *plan = (schedule){.graph = graph};
    if (graph->round_depth) {
        weft_graph_fail(graph, WEFT_INVALID, "a round begins that never ends");
    }
    plan->units = weft_graph_allocate(graph, graph->task_count, sizeof *plan->units);
    plan->buffers = weft_graph_allocate(graph, graph->buffer_count, sizeof *plan->buffers);
    plan->slot_bytes = weft_graph_allocate(graph, graph->buffer_count, sizeof *plan->slot_bytes);
    for (size_t t = 0; t < graph->task_count; t++) {
        bool on_cpu = !graph->sharded || graph->tasks[t].place == ON_HOST;
        size_t scratch = on_cpu ? weft_round_up(graph->tasks[t].scratch, SLOT_ALIGNMENT) : 0;
        plan->scratch = scratch > plan->scratch ? scratch : plan->scratch;
    }
    if (!graph->status) {
        weft_schedule_find_units(plan);
    }
    if (!graph->status && !graph->sharded) {
        weft_schedule_assign_slots(plan);
    }
    find_critical_path(plan);
}

void weft_schedule_release(schedule *plan)
{
    for (size_t u = 0; u < plan->unit_count; u++) {
        free(plan->units[u].after.items);
    }
    for (size_t b = 0; plan->buffers && b < plan->graph->buffer_count; b++) {
        free(plan->buffers[b].users.items);
    }
}

const char *weft_unit_name(const schedule *plan, const schedule_unit *unit)
{
    const graph_task *tasks = &plan->graph->tasks[unit->first_task];
    const graph_task *costliest = tasks;
    for (size_t t = 1; t < unit->task_count; t++) {
        if (tasks[t].cost.operations > costliest->cost.operations) {
            costliest = &tasks[t];
        }
    }
    return costliest->kind->name;
}
