#include "graph/history.h"

#include <stdlib.h>

#define VIEWS_PER_BAND 16
#define MOST_BANDS 64

typedef struct visit {
    weft_view view;
    size_t unit;
} visit;

typedef struct visit_list {
    visit *items;
    size_t count;
} visit_list;

typedef struct cell {
    visit_list reads, writes; /* those that no later write has covered */
    visit_list filled;        /* views that have been written whole */
} cell;

static size_t overlap(weft_view a, weft_view b)
{
    return weft_view_words(weft_view_overlap(a, b));
}

static void remember(weft_graph *graph, visit_list *list, weft_view view, size_t unit)
{
    if (weft_graph_grow(graph, (void *)&list->items, list->count, sizeof *list->items)) {
        list->items[list->count++] = (visit){view, unit};
    }
}

static void forget_covered(visit_list *list, weft_view written)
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

static void follow(weft_graph *graph, index_list *after, const visit_list *list, weft_view view)
{
    for (size_t i = 0; i < list->count; i++) {
        if (overlap(list->items[i].view, view)) {
            weft_list_add(graph, after, list->items[i].unit);
        }
    }
}

/* The length of a band, of which there is one for every few views that cut this side. */
static size_t band_length(size_t length, size_t cutting_views)
{
    size_t bands = 1;
    while (bands < MOST_BANDS && bands * VIEWS_PER_BAND < cutting_views) {
        bands *= 2;
    }
    return weft_round_up(length, bands) / bands;
}

history *weft_histories_create(weft_graph *graph)
{
    history *histories = weft_graph_allocate(graph, graph->buffer_count, sizeof *histories);
    size_t(*cuts)[2] = weft_graph_allocate(graph, graph->buffer_count, sizeof *cuts);
    for (size_t t = 0; cuts && t < graph->task_count; t++) {
        for (size_t i = 0; i < graph->tasks[t].view_count; i++) {
            weft_view view = graph->tasks[t].views[i];
            cuts[view.buffer][0] += view.rows < graph->buffers[view.buffer].rows;
            cuts[view.buffer][1] += view.columns < graph->buffers[view.buffer].columns;
        }
    }
    for (size_t b = 0; cuts && b < graph->buffer_count; b++) {
        const graph_buffer *buffer = &graph->buffers[b];
        history *past = &histories[b];
        if (buffer->role == BUFFER_WORK) {
            past->cell_rows = band_length(buffer->rows, cuts[b][0]);
            past->cell_columns = band_length(buffer->columns, cuts[b][1]);
            past->grid_columns = (buffer->columns - 1) / past->cell_columns + 1;
            past->cell_count = ((buffer->rows - 1) / past->cell_rows + 1) * past->grid_columns;
            past->cells = weft_graph_allocate(graph, past->cell_count, sizeof *past->cells);
        }
    }
    return graph->status ? NULL : histories;
}

void weft_histories_release(const weft_graph *graph, history *histories)
{
    for (size_t b = 0; b < graph->buffer_count; b++) {
        for (size_t c = 0; c < histories[b].cell_count; c++) {
            free(histories[b].cells[c].reads.items);
            free(histories[b].cells[c].writes.items);
            free(histories[b].cells[c].filled.items);
        }
    }
}

/* Cell number `index` of those that the view touches, with the view's part of it; or NULL. */
static cell *touched_cell(weft_view *part, const history *past, weft_view view, size_t index)
{
    if (!past->cells) {
        return NULL;
    }
    size_t first_column = view.column / past->cell_columns;
    size_t across = (view.column + view.columns - 1) / past->cell_columns - first_column + 1;
    size_t row = view.row / past->cell_rows + index / across;
    size_t column = first_column + index % across;
    *part = weft_view_overlap(view, (weft_view){view.buffer, row * past->cell_rows, past->cell_rows,
                                                column * past->cell_columns, past->cell_columns});
    return weft_view_words(*part) ? &past->cells[row * past->grid_columns + column] : NULL;
}

bool weft_history_follow(weft_graph *graph, index_list *after, const history *past, weft_view view,
                         char access)
{
    bool written = true;
    weft_view part;
    const cell *own = NULL;
    for (size_t c = 0; (own = touched_cell(&part, past, view, c)); c++) {
        size_t words = 0;
        for (size_t i = 0; access != 'w' && i < own->filled.count; i++) {
            words += overlap(own->filled.items[i].view, part);
        }
        written = written && words >= weft_view_words(part);
        follow(graph, after, &own->writes, part);
        if (access != 'r') {
            follow(graph, after, &own->reads, part);
        }
    }
    return written;
}

void weft_history_note(weft_graph *graph, history *past, weft_view view, char access, size_t unit)
{
    weft_view part;
    cell *own = NULL;
    for (size_t c = 0; (own = touched_cell(&part, past, view, c)); c++) {
        if (access != 'r') {
            forget_covered(&own->reads, part);
            forget_covered(&own->writes, part);
        }
        remember(graph, access == 'r' ? &own->reads : &own->writes, part, unit);
        if (access == 'w') {
            forget_covered(&own->filled, part);
            remember(graph, &own->filled, part, unit);
        }
    }
}
