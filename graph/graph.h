/* A recorded graph, as planning and scheduling see it. */
#ifndef WEFT_GRAPH_GRAPH_H
#define WEFT_GRAPH_GRAPH_H

#include "weft/graph.h"

typedef enum buffer_role { BUFFER_WORK, BUFFER_INPUT, BUFFER_CONSTANT } buffer_role;

typedef struct graph_buffer {
    const char *name;
    size_t rows, columns, stride;
    buffer_role role;
    bool output;
    uint32_t *words; /* of a constant */
} graph_buffer;

#define ON_HOST UINT32_MAX

typedef struct graph_task {
    const weft_task_kind *kind;
    const weft_view *views;
    size_t view_count;
    const void *arguments;
    size_t phase;
    size_t round;    /* 0 outside rounds */
    unsigned place;  /* in a sharded graph: a GPU's number, or ON_HOST */
    bool moves_data; /* a copy that sharding has added */
    weft_cost cost;
    size_t scratch, cuda_scratch;
} graph_task;

struct weft_graph {
    weft_machine machine;
    weft_status status;
    weft_error error;
    struct allocation *allocations;

    graph_buffer *buffers; /* the first is the empty one */
    size_t buffer_count;
    graph_task *tasks;
    size_t task_count;
    const char **phases;
    size_t phase_count;

    size_t phase;
    size_t round, round_depth;
    bool secret, never_swapped;
    bool sharded; /* see shard.h */
};

/* Makes room for one more element in an array of `count` that only this function has allocated.
 * `array` is the address of the pointer. Returns false if the graph has failed. */
bool weft_graph_grow(weft_graph *graph, void *array, size_t count, size_t size);

/* 'r', 'w' or 'm'. */
char weft_task_access(const graph_task *task, size_t view);

/* How long work takes on one core of the graph's machine. */
double weft_cpu_seconds(const weft_graph *graph, weft_cost cost);

/* The same on one of its GPUs, and wherever a task is placed. */
double weft_gpu_seconds(weft_cost cost);
double weft_task_seconds(const weft_graph *graph, const graph_task *task);

/* The fewest equal parts, a power of two, that spread well over the machine's GPUs. */
size_t weft_gpu_slices(const weft_machine *machine);

/* Planning spends much of its time in these, so they are inlined. */
static inline size_t weft_view_words(weft_view view)
{
    return view.rows * view.columns;
}

static inline void weft_clip(size_t *first, size_t *count, size_t other_first, size_t other_count)
{
    size_t end =
        *first + *count < other_first + other_count ? *first + *count : other_first + other_count;
    *first = *first > other_first ? *first : other_first;
    *count = end > *first ? end - *first : 0;
}

/* What two views of one buffer have in common; it may have no words. */
static inline weft_view weft_view_overlap(weft_view a, weft_view b)
{
    weft_clip(&a.row, &a.rows, b.row, b.rows);
    weft_clip(&a.column, &a.columns, b.column, b.columns);
    return a;
}

/* Where a view lies, given the first word of its buffer. */
weft_tile weft_view_tile(const weft_graph *graph, weft_view view, uint32_t *buffer_words);

/* Whether the view is empty or lies in a buffer of this graph. */
bool weft_view_valid(const weft_graph *graph, weft_view view);

#endif
