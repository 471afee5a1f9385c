/* Recording buffers, tasks, phases and rounds. */
#include <string.h>

#include "graph/graph.h"

#define MAX_BUFFER_WORDS ((size_t)1 << 44)
#define LINE_WORDS ((size_t)16)

static void *copy(weft_graph *graph, const void *original, size_t count, size_t size)
{
    void *duplicate = weft_graph_allocate(graph, count, size);
    if (duplicate && count && size) {
        memcpy(duplicate, original, count * size);
    }
    return duplicate;
}

static const char *copy_name(weft_graph *graph, const char *name)
{
    return name ? copy(graph, name, strlen(name) + 1, 1) : "unnamed";
}

/* Columns start on cache lines. Long ones are padded, or a row's words would share a cache set. */
static size_t padded_stride(size_t rows)
{
    if (rows < LINE_WORDS) {
        return rows;
    }
    size_t aligned = (rows + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS;
    return rows < 512 ? aligned : aligned + 2 * LINE_WORDS;
}

static weft_view add_buffer(weft_graph *graph, const char *name, size_t rows, size_t columns,
                            buffer_role role)
{
    name = copy_name(graph, name);
    if (!graph || !weft_graph_grow(graph, (void *)&graph->buffers, graph->buffer_count,
                                   sizeof *graph->buffers)) {
        return (weft_view){0};
    }
    if (rows == 0 || columns == 0) {
        return (weft_view){0};
    }
    if (rows > MAX_BUFFER_WORDS / columns) {
        weft_graph_fail(graph, WEFT_INVALID, "buffer '%s' of %zu x %zu words is too large", name,
                        rows, columns);
        return (weft_view){0};
    }
    graph->buffers[graph->buffer_count] = (graph_buffer){
        .name = name,
        .rows = rows,
        .columns = columns,
        .stride = role == BUFFER_WORK ? padded_stride(rows) : rows,
        .role = role,
    };
    return (weft_view){.buffer = graph->buffer_count++, .rows = rows, .columns = columns};
}

weft_view weft_buffer(weft_graph *graph, const char *name, size_t rows, size_t columns)
{
    return add_buffer(graph, name, rows, columns, BUFFER_WORK);
}

weft_view weft_input(weft_graph *graph, const char *name, size_t rows, size_t columns)
{
    return add_buffer(graph, name, rows, columns, BUFFER_INPUT);
}

weft_view weft_borrow(weft_graph *graph, const char *name, const uint32_t *words, size_t rows,
                      size_t columns)
{
    weft_view view = add_buffer(graph, name, rows, columns, BUFFER_CONSTANT);
    if (view.buffer) {
        graph->buffers[view.buffer].words = (uint32_t *)words;
    }
    return view;
}

weft_view weft_constant(weft_graph *graph, const char *name, const uint32_t *words, size_t rows,
                        size_t columns)
{
    weft_view view = weft_borrow(graph, name, words, rows, columns);
    if (view.buffer) {
        graph->buffers[view.buffer].words = copy(graph, words, rows * columns, sizeof *words);
    }
    return view;
}

void weft_keep_secret(weft_graph *graph, bool never_swapped)
{
    if (graph) {
        graph->secret = true;
        graph->never_swapped |= never_swapped;
    }
}

weft_view weft_output(weft_graph *graph, weft_view view)
{
    if (weft_graph_status(graph, NULL) || !view.buffer) {
        return (weft_view){0};
    }
    if (weft_view_valid(graph, view) && graph->buffers[view.buffer].role == BUFFER_WORK) {
        graph->buffers[view.buffer].output = true;
    } else {
        weft_graph_fail(graph, WEFT_INVALID, "an output must lie in a buffer that tasks write");
    }
    return view;
}

char weft_task_access(const graph_task *task, size_t view)
{
    size_t letters = strcspn(task->kind->access, "*");
    return task->kind->access[view < letters ? view : letters - 1];
}

static const char *check_views(const weft_graph *graph, const graph_task *task)
{
    const char *access = task->kind->access;
    size_t letters = strspn(access, "rwm");
    bool repeats = letters && strcmp(access + letters, "*") == 0;
    if (access[letters] && !repeats) {
        return "its access string must be letters of 'rwm', with an optional final '*'";
    }
    if (repeats ? task->view_count + 1 < letters : task->view_count != letters) {
        return "the number of views does not match its access string";
    }
    for (size_t i = 0; i < task->view_count; i++) {
        weft_view view = task->views[i];
        if (!weft_view_valid(graph, view)) {
            return "a view lies outside its buffer";
        }
        if (view.buffer && weft_task_access(task, i) != 'r' &&
            graph->buffers[view.buffer].role != BUFFER_WORK) {
            return "it writes an input or a constant";
        }
    }
    return NULL;
}

/* Asks the kind about the shapes. Returns what is wrong with them, or NULL. */
static const char *measure(weft_graph *graph, graph_task *task, weft_tile *tiles)
{
    const weft_task_kind *kind = task->kind;
    double words = 0;
    for (size_t i = 0; i < task->view_count; i++) {
        tiles[i] = weft_view_tile(graph, task->views[i], NULL);
        words += (double)tiles[i].rows * (double)tiles[i].columns;
    }
    weft_task shapes = {task->arguments, tiles, task->view_count, NULL, NULL};
    const char *problem = kind->check ? kind->check(&shapes) : NULL;
    if (!problem) {
        task->cost = kind->cost ? kind->cost(&shapes) : (weft_cost){words, words, 0};
        task->scratch = kind->scratch ? kind->scratch(&shapes) : 0;
        task->cuda_scratch = kind->cuda_scratch ? kind->cuda_scratch(&shapes) : 0;
    }
    return problem;
}

void weft_add_task(weft_graph *graph, const weft_task_kind *kind, const weft_view *views,
                   size_t view_count, const void *arguments, size_t argument_size)
{
    if (!kind || !kind->name || !kind->access || !kind->cpu) {
        weft_graph_fail(graph, WEFT_INVALID,
                        "a task kind needs a name, an access string and a CPU function");
        return;
    }
    graph_task task = {
        .kind = kind,
        .views = copy(graph, views, view_count, sizeof *views),
        .view_count = view_count,
        .arguments = copy(graph, arguments, 1, argument_size),
    };
    weft_tile *tiles = weft_graph_allocate(graph, view_count, sizeof *tiles);
    if (!tiles ||
        !weft_graph_grow(graph, (void *)&graph->tasks, graph->task_count, sizeof *graph->tasks)) {
        return;
    }
    task.phase = graph->phase;
    task.round = graph->round_depth ? graph->round : 0;
    const char *problem = check_views(graph, &task);
    problem = problem ? problem : measure(graph, &task, tiles);
    if (problem) {
        weft_graph_fail(graph, WEFT_INVALID, "task '%s': %s", kind->name, problem);
        return;
    }
    graph->tasks[graph->task_count++] = task;
}

void weft_phase(weft_graph *graph, const char *name)
{
    name = copy_name(graph, name);
    if (weft_graph_status(graph, NULL)) {
        return;
    }
    size_t phase = 0;
    while (phase < graph->phase_count && strcmp(graph->phases[phase], name) != 0) {
        phase++;
    }
    if (phase == graph->phase_count) {
        if (!weft_graph_grow(graph, (void *)&graph->phases, phase, sizeof *graph->phases)) {
            return;
        }
        graph->phases[graph->phase_count++] = name;
    }
    graph->phase = phase;
}

void weft_round_begin(weft_graph *graph)
{
    if (graph && graph->round_depth++ == 0) {
        graph->round++;
    }
}

void weft_round_end(weft_graph *graph)
{
    if (graph && graph->round_depth) {
        graph->round_depth--;
    } else {
        weft_graph_fail(graph, WEFT_INVALID, "a round ends that never began");
    }
}
