/* From the queries' indices to the leaves of each tree. */
#include <stdlib.h>

#include "pipelines/stark/proof.h"

size_t weft_sent_words(const stark_shape *shape, size_t tree)
{
    return shape->trees[tree].leaf_words - (tree >= TREE_FRI ? shape->degree : 0);
}

size_t weft_leaf_of(const stark_shape *shape, size_t tree, uint32_t index)
{
    return index >> (shape->log_height - shape->trees[tree].log_leaves);
}

size_t weft_place_in_leaf(const stark_shape *shape, size_t tree, uint32_t index)
{
    const tree_shape *own = &shape->trees[tree];
    return (index >> (shape->log_height - own->log_leaves - own->log_arity)) %
           two_to(own->log_arity);
}

static int compare_nodes(const void *left, const void *right)
{
    size_t a = ((const reached *)left)->node;
    size_t b = ((const reached *)right)->node;
    return (a > b) - (a < b);
}

void weft_sorted_leaves(reached *leaves, const stark_shape *shape, size_t tree,
                        const uint32_t *indices)
{
    for (size_t query = 0; query < shape->queries; query++) {
        leaves[query] = (reached){weft_leaf_of(shape, tree, indices[query]), query};
    }
    qsort(leaves, shape->queries, sizeof *leaves, compare_nodes);
}
