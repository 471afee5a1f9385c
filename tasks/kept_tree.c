#include "tasks/kept_tree.h"

#include "tasks/tree.h"

const weft_tree *weft_tree_carry(weft_graph *graph, const weft_tree *original, view_carrier *carry,
                                 void *context)
{
    weft_tree *tree = weft_graph_allocate(graph, 1, sizeof *tree);
    if (!weft_require(graph, original, "commit", "there is no tree to keep")) {
        return NULL;
    }
    *tree = *original;
    for (size_t m = 0; m < tree->count; m++) {
        tree->matrices[m] = carry(context, tree->matrices[m]);
    }
    for (size_t t = 0; t < tree->tier_count; t++) {
        tree->tiers[t].nodes = carry(context, tree->tiers[t].nodes);
        tree->tiers[t].roots = carry(context, tree->tiers[t].roots);
    }
    return tree;
}

static weft_view keep_view(void *graph, weft_view view)
{
    return weft_output(graph, view);
}

void weft_tree_keep(weft_graph *graph, const weft_tree *tree)
{
    weft_tree_carry(graph, tree, keep_view, graph);
}
