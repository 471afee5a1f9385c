/* Running a recorded graph without the scheduler. */
#include <stdlib.h>
#include <string.h>

#include "graph/graph.h"
#include "tests/support/trial.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION ASAN_POISON_MEMORY_REGION
#endif

/* Bytes after each allocation that nothing may write. */
#define GUARD 64
#define JUNK 0xf5

typedef struct memory {
    const weft_graph *graph;
    uint32_t **words;
} memory;

static void *guarded(size_t size)
{
    void *bytes = NULL;
    REQUIRE(posix_memalign(&bytes, 64, size + GUARD) == 0, "out of memory");
    memset(bytes, JUNK, size + GUARD);
    ASAN_POISON_MEMORY_REGION((char *)bytes + size, GUARD);
    return bytes;
}

static void release(void *bytes, size_t size, const char *name)
{
    ASAN_UNPOISON_MEMORY_REGION(bytes, size + GUARD);
    for (size_t i = size; i < size + GUARD; i++) {
        REQUIRE(((uint8_t *)bytes)[i] == JUNK, "a write beyond the memory of '%s'", name);
    }
    free(bytes);
}

static size_t bytes_of(const graph_buffer *buffer)
{
    return buffer->stride * buffer->columns * sizeof(uint32_t);
}

/* Nothing writes an input, so a task may read through the gaps between the columns of its view. */
static weft_tile readable(const memory *self, weft_view view, weft_tile tile)
{
    if (self->graph->buffers[view.buffer].role == BUFFER_INPUT) {
        tile.rows += (tile.columns - 1) * tile.stride;
        tile.columns = 1;
    }
    return tile;
}

static weft_tile find(void *context, weft_view view)
{
    const memory *self = context;
    weft_tile tile = weft_view_tile(self->graph, view, self->words[view.buffer]);
    weft_tile shown = readable(self, view, tile);
    for (size_t column = 0; column < shown.columns; column++) {
        ASAN_UNPOISON_MEMORY_REGION(shown.words + column * shown.stride,
                                    shown.rows * sizeof *shown.words);
    }
    return tile;
}

/* The sanitizer marks bytes in aligned eights. */
static void hide(weft_tile tile)
{
    for (size_t column = 0; column < tile.columns; column++) {
        uint32_t *start = tile.words + column * tile.stride;
        size_t before = (uintptr_t)start % 8;
        ASAN_POISON_MEMORY_REGION((char *)start - before,
                                  (before + tile.rows * sizeof *start + 7) / 8 * 8);
    }
}

static void run_task(memory *self, const graph_task *task)
{
    weft_tile *tiles = keep(task->view_count, sizeof *tiles);
    for (size_t i = 0; i < task->view_count; i++) {
        tiles[i] = find(self, task->views[i]);
    }
    void *scratch = guarded(task->scratch);
    task->kind->cpu(&(weft_task){task->arguments, tiles, task->view_count, .scratch = scratch});
    release(scratch, task->scratch, task->kind->name);
    for (size_t i = 0; i < task->view_count; i++) {
        hide(readable(self, task->views[i], tiles[i]));
    }
}

static const uint32_t *given_words(const trial *self, size_t buffer)
{
    for (const contents *input = self->inputs; input; input = input->next) {
        if (input->view.buffer == buffer) {
            return input->words.words;
        }
    }
    return self->graph->buffers[buffer].words;
}

void execute_in_order(trial *self, void *context)
{
    (void)context;
    const weft_graph *graph = self->graph;
    memory all = {graph, (uint32_t **)keep(graph->buffer_count, sizeof *all.words)};
    for (size_t b = 1; b < graph->buffer_count; b++) {
        size_t size = bytes_of(&graph->buffers[b]);
        const uint32_t *given = given_words(self, b);
        all.words[b] = guarded(size);
        if (given) {
            memcpy(all.words[b], given, size);
        }
        ASAN_POISON_MEMORY_REGION(all.words[b], size + GUARD);
    }
    for (size_t t = 0; t < graph->task_count; t++) {
        run_task(&all, &graph->tasks[t]);
    }
    trial_compare(self, find, &all);
    for (size_t b = 1; b < graph->buffer_count; b++) {
        release(all.words[b], bytes_of(&graph->buffers[b]), graph->buffers[b].name);
    }
    weft_graph_destroy(self->graph);
}
