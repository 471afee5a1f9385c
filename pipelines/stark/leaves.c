/* From the queries' indices to the leaves of each tree. */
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

tree_queries weft_queries_of(const stark_shape *shape, size_t tree, const uint32_t *indices)
{
    const tree_shape *own = &shape->trees[tree];
    return (tree_queries){indices, shape->queries, shape->log_height - own->log_leaves,
                          own->levels};
}
