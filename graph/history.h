/* Who has read and written which part of a buffer.
 *
 * A buffer with many tiles is divided into a grid, and each cell has its own lists. So looking up a
 * view costs as much as it has neighbours, however many tiles lie elsewhere. */
#ifndef WEFT_GRAPH_HISTORY_H
#define WEFT_GRAPH_HISTORY_H

#include "graph/schedule.h"

typedef struct history {
    size_t cell_rows, cell_columns;
    size_t grid_columns, cell_count;
    struct cell *cells;
} history;

/* One for each buffer, or NULL if the graph has failed. Only those that tasks write have cells. */
history *weft_histories_create(weft_graph *graph);
void weft_histories_release(const weft_graph *graph, history *histories);

/* Adds the units that this access must follow. Returns whether the view has been written; views
 * that overlap count twice, so that can miss a gap, but never invents one. */
bool weft_history_follow(weft_graph *graph, index_list *after, const history *past, weft_view view,
                         char access);

void weft_history_note(weft_graph *graph, history *past, weft_view view, char access, size_t unit);

#endif
