#include "graph/serial.h"

#include <stdlib.h>

#include "graph/schedule.h"

static void *allocate(size_t bytes)
{
    return aligned_alloc(SLOT_ALIGNMENT, weft_round_up(bytes + 1, SLOT_ALIGNMENT));
}

/* A buffer gets its memory when a task first has a view of it. False when out of memory. */
static bool run_task(const weft_graph *graph, const graph_task *task, uint32_t **buffers)
{
    weft_tile *tiles = calloc(task->view_count + 1, sizeof *tiles);
    void *scratch = allocate(task->scratch);
    bool ready = tiles && scratch;
    for (size_t i = 0; ready && i < task->view_count; i++) {
        size_t index = task->views[i].buffer;
        const graph_buffer *buffer = &graph->buffers[index];
        if (index && !buffer->words && !buffers[index]) {
            buffers[index] = allocate(buffer->stride * buffer->columns * sizeof(uint32_t));
            ready = buffers[index];
        }
        tiles[i] =
            weft_view_tile(graph, task->views[i], buffer->words ? buffer->words : buffers[index]);
    }
    if (ready) {
        task->kind->cpu(&(weft_task){task->arguments, tiles, task->view_count, scratch, NULL});
    }
    free(tiles);
    free(scratch);
    return ready;
}

weft_status weft_graph_compute(uint32_t *words, const weft_graph *graph, weft_view result,
                               weft_error *error)
{
    weft_status status = weft_graph_status(graph, error);
    if (status) {
        return status;
    }
    uint32_t **buffers = (uint32_t **)calloc(graph->buffer_count, sizeof *buffers);
    bool done = buffers;
    for (size_t t = 0; done && t < graph->task_count; t++) {
        done = run_task(graph, &graph->tasks[t], buffers);
    }
    weft_tile tile = weft_view_tile(graph, result, done ? buffers[result.buffer] : NULL);
    for (size_t i = 0; tile.words && i < tile.rows * tile.columns; i++) {
        words[i] = tile.words[i % tile.columns * tile.stride + i / tile.columns];
    }
    for (size_t b = 0; buffers && b < graph->buffer_count; b++) {
        free(buffers[b]);
    }
    free((void *)buffers);
    return done ? WEFT_OK : weft_fail(error, WEFT_EXHAUSTED, "out of memory for a graph's buffers");
}
