/* The geometry of views. */
#include "graph/graph.h"

static bool within(size_t first, size_t count, size_t total)
{
    return first <= total && count <= total - first;
}

bool weft_view_valid(const weft_graph *graph, weft_view view)
{
    if (view.buffer >= graph->buffer_count) {
        return false;
    }
    const graph_buffer *buffer = &graph->buffers[view.buffer];
    return within(view.row, view.rows, buffer->rows) &&
           within(view.column, view.columns, buffer->columns);
}

static weft_view part(weft_view view, size_t row, size_t rows, size_t column, size_t columns)
{
    if (view.buffer == SIZE_MAX || !within(row, rows, view.rows) ||
        !within(column, columns, view.columns)) {
        return (weft_view){.buffer = SIZE_MAX};
    }
    if (rows == 0 || columns == 0) {
        return (weft_view){0};
    }
    return (weft_view){view.buffer, view.row + row, rows, view.column + column, columns};
}

weft_view weft_rows(weft_view view, size_t first, size_t count)
{
    return view.buffer ? part(view, first, count, 0, view.columns) : view;
}

weft_view weft_columns(weft_view view, size_t first, size_t count)
{
    return view.buffer ? part(view, 0, view.rows, first, count) : view;
}

weft_tile weft_view_tile(const weft_graph *graph, weft_view view, uint32_t *buffer_words)
{
    size_t stride = graph->buffers[view.buffer].stride;
    return (weft_tile){
        .words = buffer_words ? buffer_words + view.column * stride + view.row : NULL,
        .stride = stride,
        .rows = view.rows,
        .columns = view.columns,
    };
}
