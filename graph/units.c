/* Groups tasks into units, and finds the dependencies from the overlaps of their views. */
#include <stdlib.h>

#include "graph/schedule.h"

typedef struct access {
    weft_view view;
    size_t unit;
} access;

typedef struct access_list {
    access *items;
    size_t count;
} access_list;

typedef struct history {
    access_list reads, writes; /* those that no later write has covered */
    access_list filled;        /* views that have been written whole */
} history;

static size_t overlap(weft_view a, weft_view b)
{
    return weft_view_words(weft_view_overlap(a, b));
}

static void remember(weft_graph *graph, access_list *list, weft_view view, size_t unit)
{
    if (weft_graph_grow(graph, (void *)&list->items, list->count, sizeof *list->items)) {
        list->items[list->count++] = (access){view, unit};
    }
}

static void forget_covered(access_list *list, weft_view written)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        weft_view view = list->items[i].view;
        if (overlap(view, written) < weft_view_words(view)) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

static void follow(weft_graph *graph, index_list *after, const access_list *list, weft_view view)
{
    for (size_t i = 0; i < list->count; i++) {
        if (overlap(list->items[i].view, view)) {
            weft_list_add(graph, after, list->items[i].unit);
        }
    }
}

/* Views that were filled twice count twice, so this can miss a gap, but never invents one. */
static bool is_filled(const history *past, weft_view view)
{
    size_t words = 0;
    for (size_t i = 0; i < past->filled.count; i++) {
        words += overlap(past->filled.items[i].view, view);
    }
    return words >= weft_view_words(view);
}

static bool is_work(const weft_graph *graph, weft_view view)
{
    return graph->buffers[view.buffer].role == BUFFER_WORK;
}

static void find_predecessors(weft_graph *graph, index_list *after, const history *histories,
                              const graph_task *task)
{
    after->count = 0;
    for (size_t i = 0; i < task->view_count; i++) {
        weft_view view = task->views[i];
        const history *past = &histories[view.buffer];
        char mode = weft_task_access(task, i);
        if (mode != 'w' && is_work(graph, view) && !is_filled(past, view)) {
            weft_graph_fail(graph, WEFT_INVALID, "task '%s' reads '%s' before it is written",
                            task->kind->name, graph->buffers[view.buffer].name);
        }
        follow(graph, after, &past->writes, view);
        if (mode != 'r') {
            follow(graph, after, &past->reads, view);
        }
    }
    weft_list_normalise(after);
}

static void note_accesses(schedule *plan, history *histories, const graph_task *task, size_t unit)
{
    weft_graph *graph = plan->graph;
    for (size_t i = 0; i < task->view_count; i++) {
        weft_view view = task->views[i];
        history *past = &histories[view.buffer];
        char mode = weft_task_access(task, i);
        weft_list_add(graph, &plan->buffers[view.buffer].users, unit);
        if (!is_work(graph, view)) {
            continue;
        }
        if (mode != 'r') {
            forget_covered(&past->reads, view);
            forget_covered(&past->writes, view);
        }
        remember(graph, mode == 'r' ? &past->reads : &past->writes, view, unit);
        if (mode == 'w') {
            forget_covered(&past->filled, view);
            remember(graph, &past->filled, view, unit);
        }
    }
}

/* A short task joins the short unit that it has to wait for anyway. */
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
           task->phase == previous->phase && weft_cpu_seconds(plan->graph, task->cost) < brief &&
           weft_cpu_seconds(plan->graph, previous->cost) < brief;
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
    history *histories = weft_graph_allocate(graph, graph->buffer_count, sizeof *histories);
    if (!histories) {
        return;
    }
    index_list after = {0};
    for (size_t t = 0; t < graph->task_count && !graph->status; t++) {
        find_predecessors(graph, &after, histories, &graph->tasks[t]);
        place_task(plan, t, &after);
        note_accesses(plan, histories, &graph->tasks[t], plan->unit_count - 1);
    }
    free(after.items);
    for (size_t b = 0; b < graph->buffer_count; b++) {
        const graph_buffer *buffer = &graph->buffers[b];
        weft_view whole = {b, 0, buffer->rows, 0, buffer->columns};
        if (buffer->output && !graph->sharded && !is_filled(&histories[b], whole)) {
            weft_graph_fail(graph, WEFT_INVALID, "output '%s' is not written whole", buffer->name);
        }
        free(histories[b].reads.items);
        free(histories[b].writes.items);
        free(histories[b].filled.items);
    }
}
