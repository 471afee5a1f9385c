/* Placing tasks on GPUs, and grouping them into rounds there. */
#include "graph/shard.h"

#include <stdlib.h>
#include <string.h>

void weft_shard_add(sharding *self, const graph_task *origin, const graph_task *task,
                    unsigned place)
{
    weft_graph *graph = self->graph;
    if (weft_graph_grow(graph, (void *)&graph->tasks, graph->task_count, sizeof *task)) {
        graph_task *added = &graph->tasks[graph->task_count++];
        *added = *task;
        added->phase = origin->phase;
        added->round = origin->round;
        added->place = place;
        self->gpus = place != ON_HOST && place >= self->gpus ? place + 1 : self->gpus;
    }
}

/* A view that the tiles of a block have in common, such as a table, says nothing about where one of
 * them belongs. */
static bool is_common(const weft_graph *graph, size_t index, size_t view)
{
    const graph_task *task = &graph->tasks[index];
    for (size_t other = index ? index - 1 : 1; other <= index + 1 && other < graph->task_count;
         other += 2) {
        const graph_task *neighbour = &graph->tasks[other];
        if (neighbour->kind->cpu == task->kind->cpu && neighbour->view_count == task->view_count &&
            memcmp(&neighbour->views[view], &task->views[view], sizeof(weft_view)) == 0) {
            return true;
        }
    }
    return false;
}

/* The GPUs take equal runs of a buffer, along the side on which the view is the smaller part. */
static unsigned place_by_position(const weft_graph *graph, weft_view view)
{
    const graph_buffer *buffer = &graph->buffers[view.buffer];
    size_t slices = weft_gpu_slices(&graph->machine);
    bool by_rows = view.rows * buffer->columns <= view.columns * buffer->rows;
    size_t first = by_rows ? view.row : view.column;
    size_t count = by_rows ? view.rows : view.columns;
    size_t total = by_rows ? buffer->rows : buffer->columns;
    size_t slice = (first + (count * slices < 2 * total ? count / 2 : 0)) * slices / total;
    return (unsigned)(slice * graph->machine.gpus / slices);
}

static size_t words_read_at(const sharding *self, size_t index, unsigned place)
{
    const graph_task *task = &self->recorded->tasks[index];
    size_t words = 0;
    for (size_t i = 0; i < task->view_count; i++) {
        if (weft_task_access(task, i) != 'w' && !is_common(self->recorded, index, i)) {
            words += weft_words_at(self, task->views[i], place);
        }
    }
    return words;
}

/* Where its output belongs, unless clearly more of its input is elsewhere. */
static unsigned choose_place(const sharding *self, size_t index)
{
    const weft_graph *graph = self->recorded;
    const graph_task *task = &graph->tasks[index];
    if (!task->kind->cuda) {
        return ON_HOST;
    }
    if (task->round && index && task[-1].round == task->round &&
        self->graph->tasks[self->graph->task_count - 1].place != ON_HOST) {
        return self->graph->tasks[self->graph->task_count - 1].place;
    }
    weft_view output = {0};
    for (size_t i = 0; i < task->view_count; i++) {
        if (weft_task_access(task, i) != 'r' && !is_common(graph, index, i) &&
            weft_view_words(task->views[i]) > weft_view_words(output)) {
            output = task->views[i];
        }
    }
    unsigned best = output.buffer ? place_by_position(graph, output) : 0;
    size_t most = words_read_at(self, index, best) * 3 / 2 + weft_view_words(output) / 2;
    for (unsigned place = 0; place < graph->machine.gpus; place++) {
        size_t words = words_read_at(self, index, place);
        best = words > most ? place : best;
        most = words > most ? words : most;
    }
    return best;
}

static void place_task(sharding *self, size_t index)
{
    graph_task task = self->recorded->tasks[index];
    unsigned place = choose_place(self, index);
    weft_view *views = weft_graph_allocate(self->graph, task.view_count, sizeof *views);
    /* Reads first: they must find what was there before this task. */
    for (int writes = 0; views && writes < 2; writes++) {
        for (size_t i = 0; i < task.view_count; i++) {
            char access = weft_task_access(&task, i);
            if ((access != 'r') == writes) {
                views[i] = weft_piece_for(self, &task, task.views[i], access, place);
            }
        }
    }
    task.views = views;
    weft_shard_add(self, &task, &task, place);
}

/* The bytes of the task's pieces that are not yet marked with this round, which they then are. */
static size_t added_bytes(const weft_graph *graph, const graph_task *task, size_t *marks,
                          size_t round)
{
    size_t bytes = 0;
    for (size_t i = 0; i < task->view_count; i++) {
        size_t index = task->views[i].buffer;
        bytes += marks[index] == round ? 0 : weft_buffer_bytes(&graph->buffers[index]);
        marks[index] = round;
    }
    return bytes + task->cuda_scratch;
}

/* Short neighbours on one GPU are replayed together, as are those that were recorded as a round. */
static bool may_join(const sharding *self, const graph_task *task, size_t previous_round)
{
    const graph_task *previous = task - 1;
    if (task->place == ON_HOST || task->place != previous->place ||
        task->phase != previous->phase) {
        return false;
    }
    if (self->crowded && (task->moves_data || previous->moves_data)) {
        return false;
    }
    double brief = self->recorded->machine.grain;
    return (task->round && task->round == previous_round) ||
           (weft_gpu_seconds(task->cost) < brief && weft_gpu_seconds(previous->cost) < brief);
}

static void form_rounds(sharding *self)
{
    weft_graph *graph = self->graph;
    size_t *marks = weft_graph_allocate(graph, graph->buffer_count, sizeof *marks);
    size_t round = 0;
    size_t recorded_round = 0;
    size_t bytes = 0;
    for (size_t t = 0; marks && t < graph->task_count; t++) {
        graph_task *task = &graph->tasks[t];
        bool joins = t && may_join(self, task, recorded_round);
        bytes += joins ? added_bytes(graph, task, marks, round) : 0;
        if (!joins || bytes > graph->machine.gpu_memory / 4) {
            bytes = added_bytes(graph, task, marks, ++round);
        }
        recorded_round = task->round;
        task->round = round;
        if (task->place != ON_HOST && bytes > self->largest_unit) {
            self->largest_unit = bytes;
        }
    }
}

void weft_shard(sharding *self, const schedule *unsharded)
{
    const weft_graph *recorded = unsharded->graph;
    *self = (sharding){recorded, .graph = weft_graph_create(&recorded->machine)};
    weft_graph *graph = self->graph;
    self->family = weft_graph_allocate(graph, recorded->buffer_count, sizeof *self->family);
    if (!self->family) {
        return;
    }
    graph->sharded = true;
    /* An exchange holds a matrix twice. */
    self->crowded = 2 * unsharded->bytes > recorded->machine.gpus * recorded->machine.gpu_memory;
    for (size_t phase = 0; phase < recorded->phase_count; phase++) {
        weft_phase(graph, recorded->phases[phase]);
    }
    for (size_t t = 0; t < recorded->task_count && !graph->status; t++) {
        place_task(self, t);
    }
    form_rounds(self);
}

void weft_sharding_release(sharding *self)
{
    for (size_t b = 0; self->family && b < self->recorded->buffer_count; b++) {
        free(self->family[b].items);
    }
    free(self->pieces);
    weft_graph_destroy(self->graph);
    *self = (sharding){0};
}
