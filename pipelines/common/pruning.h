/* Plonky3's pruned Merkle paths, which leave out each digest that the opened leaves give. */
#ifndef WEFT_PIPELINES_COMMON_PRUNING_H
#define WEFT_PIPELINES_COMMON_PRUNING_H

#include "weft/task.h"

/* A node that a query has reached. */
typedef struct reached {
    size_t node, query;
} reached;

/* Queries of one tree. The leaf of each is its index >> shift. */
typedef struct tree_queries {
    const uint32_t *indices;
    size_t count;
    unsigned shift;
    unsigned levels; /* below the cap */
} tree_queries;

/* The leaves of the queries, in ascending order, with repeats. */
void weft_sorted_leaves(reached *leaves, tree_queries queries);

/* Writes the digests that remain of the paths of weft_query, level by level and from left to right,
 * and returns their number. `nodes` is room for one for each query. */
size_t weft_prune_paths(uint32_t *siblings, reached *nodes, tree_queries queries, weft_tile paths);

#endif
