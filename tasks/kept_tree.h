/* Trees that outlast the run that grew them. */
#ifndef WEFT_TASKS_KEPT_TREE_H
#define WEFT_TASKS_KEPT_TREE_H

#include "weft/commit.h"

/* Makes an output of every buffer that a query of the tree reads. */
void weft_tree_keep(weft_graph *graph, const weft_tree *tree);

/* The same tree in another graph. `carry` gives the view that stands for each of those buffers. */
typedef weft_view view_carrier(void *context, weft_view original);
const weft_tree *weft_tree_carry(weft_graph *graph, const weft_tree *original, view_carrier *carry,
                                 void *context);

#endif
