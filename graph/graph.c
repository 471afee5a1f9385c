/* A graph's lifetime, memory and sticky error. */
#include "graph/graph.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct allocation {
    struct allocation *next;
    max_align_t bytes[];
};

weft_graph *weft_graph_create(const weft_machine *machine)
{
    weft_graph *graph = calloc(1, sizeof *graph);
    if (!graph) {
        return NULL;
    }
    if (!machine || machine->cpus + machine->gpus == 0 || !(machine->grain > 0)) {
        weft_graph_fail(graph, WEFT_INVALID, "a graph needs a machine with workers and a grain");
        return graph;
    }
    graph->machine = *machine;
    if (weft_graph_grow(graph, (void *)&graph->buffers, 0, sizeof *graph->buffers)) {
        graph->buffers[graph->buffer_count++] = (graph_buffer){.name = "", .role = BUFFER_CONSTANT};
    }
    weft_phase(graph, "main");
    return graph;
}

void weft_graph_destroy(weft_graph *graph)
{
    if (!graph) {
        return;
    }
    while (graph->allocations) {
        struct allocation *next = graph->allocations->next;
        free(graph->allocations);
        graph->allocations = next;
    }
    free(graph->buffers);
    free(graph->tasks);
    free((void *)graph->phases);
    free(graph);
}

const weft_machine *weft_graph_machine(const weft_graph *graph)
{
    static const weft_machine none;
    return graph ? &graph->machine : &none;
}

weft_status weft_graph_status(const weft_graph *graph, weft_error *error)
{
    if (!graph) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a graph");
    }
    return graph->status ? weft_fail(error, graph->status, "%s", graph->error.message) : WEFT_OK;
}

void weft_graph_fail(weft_graph *graph, weft_status status, const char *format, ...)
{
    if (weft_graph_status(graph, NULL)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(graph->error.message, sizeof graph->error.message, format, arguments);
    va_end(arguments);
    graph->status = status ? status : WEFT_INVALID;
}

void *weft_graph_allocate(weft_graph *graph, size_t count, size_t size)
{
    if (weft_graph_status(graph, NULL)) {
        return NULL;
    }
    size_t bytes = 0;
    struct allocation *allocation = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2) {
        allocation = calloc(1, sizeof *allocation + bytes);
    }
    if (!allocation) {
        weft_graph_fail(graph, WEFT_EXHAUSTED, "out of memory while recording a graph");
        return NULL;
    }
    allocation->next = graph->allocations;
    graph->allocations = allocation;
    return allocation->bytes;
}

bool weft_graph_grow(weft_graph *graph, void *array, size_t count, size_t size)
{
    if (weft_graph_status(graph, NULL)) {
        return false;
    }
    /* The capacity is the next power of two, so it needs no field of its own. */
    if (count & (count - 1)) {
        return true;
    }
    void *elements = NULL;
    memcpy((void *)&elements, array, sizeof elements);
    elements = reallocarray(elements, count ? 2 * count : 1, size);
    if (!elements) {
        weft_graph_fail(graph, WEFT_EXHAUSTED, "out of memory while recording a graph");
        return false;
    }
    memcpy(array, (void *)&elements, sizeof elements);
    return true;
}
