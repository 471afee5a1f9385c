/* Recording a graph of tasks.
 *
 * A buffer is a column-major matrix of 32-bit words. Tasks work on views, which are rectangles of
 * buffers, and a task follows every earlier one whose views overlap its own unless both only read.
 * Recording never fails on the spot: the first error sticks to the graph, later calls do nothing
 * and return empty views, and planning reports it. One thread records a graph at a time. */
#ifndef WEFT_GRAPH_H
#define WEFT_GRAPH_H

#include "weft/machine.h"
#include "weft/task.h"

typedef struct weft_graph weft_graph;

typedef struct weft_view {
    size_t buffer; /* 0 in an empty view */
    size_t row, rows;
    size_t column, columns;
} weft_view;

typedef struct weft_cost {
    double operations;  /* 32-bit arithmetic instructions, counted for one lane */
    double parallelism; /* how many lanes or threads could share them */
    double threads;     /* the same for a GPU, where that differs; else 0 */
} weft_cost;

/* A constant that must outlive the plans that use it. Only the first three members are required. */
typedef struct weft_task_kind {
    const char *name;
    /* A letter for each view: 'r' reads, 'w' writes every word, 'm' modifies. A final '*' lets the
     * last letter stand for any number of views, or none. */
    const char *access;
    void (*cpu)(const weft_task *task);
    void (*cuda)(const weft_task *task);
    const char *(*check)(const weft_task *task); /* says what is wrong with the shapes, or NULL */
    weft_cost (*cost)(const weft_task *task);    /* by default, an operation for each word */
    size_t (*scratch)(const weft_task *task);    /* bytes that the CPU function needs */
    size_t (*cuda_scratch)(const weft_task *task);
} weft_task_kind;

/* Returns NULL when out of memory; every call takes that as a graph that has failed. */
WEFT_API weft_graph *weft_graph_create(const weft_machine *machine);
WEFT_API void weft_graph_destroy(weft_graph *graph);
WEFT_API const weft_machine *weft_graph_machine(const weft_graph *graph);

WEFT_API weft_status weft_graph_status(const weft_graph *graph, weft_error *error);
WEFT_API void weft_graph_fail(weft_graph *graph, weft_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Zeroed memory that lives as long as the graph and its plan, or NULL if the graph has failed. */
WEFT_API void *weft_graph_allocate(weft_graph *graph, size_t count, size_t size);

/* A buffer that tasks write. The names of buffers and phases are copied. */
WEFT_API weft_view weft_buffer(weft_graph *graph, const char *name, size_t rows, size_t columns);

/* A read-only buffer that each run binds to dense memory of the caller's. */
WEFT_API weft_view weft_input(weft_graph *graph, const char *name, size_t rows, size_t columns);

/* A read-only buffer that holds a copy of `words`, which are dense and column-major. */
WEFT_API weft_view weft_constant(weft_graph *graph, const char *name, const uint32_t *words,
                                 size_t rows, size_t columns);

/* The same without the copy: `words` must outlive the graph and its plan, unchanged. */
WEFT_API weft_view weft_borrow(weft_graph *graph, const char *name, const uint32_t *words,
                               size_t rows, size_t columns);

/* Keeps the view's buffer to the end of each run, for weft_run_read. Returns the view. */
WEFT_API weft_view weft_output(weft_graph *graph, weft_view view);

/* Makes all of the graph's buffers and scratch secret. They are left out of core dumps, and wiped
 * on every device when a run closes. They are locked into memory where the limit allows; with
 * `never_swapped`, a run that could reach a swap space is refused. The caller's inputs are the
 * caller's to guard, and constants are public. */
WEFT_API void weft_keep_secret(weft_graph *graph, bool never_swapped);

/* Parts of a view. A range that does not lie in it gives a view that no task accepts. */
WEFT_API weft_view weft_rows(weft_view view, size_t first, size_t count);
WEFT_API weft_view weft_columns(weft_view view, size_t first, size_t count);

/* Records a task. The views and arguments are copied. An empty view stands for an absent one. */
WEFT_API void weft_add_task(weft_graph *graph, const weft_task_kind *kind, const weft_view *views,
                            size_t view_count, const void *arguments, size_t argument_size);

/* Records a task that copies a view to another of the same shape. */
WEFT_API void weft_copy(weft_graph *graph, weft_view to, weft_view from);

/* Names the phase of the tasks that follow, for reports. */
WEFT_API void weft_phase(weft_graph *graph, const char *name);

/* The tasks between these calls are scheduled as one, and run in order. Rounds may nest. Planning
 * also makes a round of each chain of tasks that are too short to dispatch singly. */
WEFT_API void weft_round_begin(weft_graph *graph);
WEFT_API void weft_round_end(weft_graph *graph);

/* Into how many tasks to cut work of this many operations: a power of two, at most `limit`, that
 * keeps the machine busy with tasks that are worth dispatching. Inside a round it is 1. */
WEFT_API size_t weft_task_count(const weft_graph *graph, double operations, size_t limit);

#endif
