#include "pipelines/common/pruning.h"

#include <stdlib.h>
#include <string.h>

#include "weft/hash.h"

static int compare_nodes(const void *left, const void *right)
{
    size_t a = ((const reached *)left)->node;
    size_t b = ((const reached *)right)->node;
    return (a > b) - (a < b);
}

void weft_sorted_leaves(reached *leaves, tree_queries queries)
{
    for (size_t query = 0; query < queries.count; query++) {
        leaves[query] = (reached){queries.indices[query] >> queries.shift, query};
    }
    qsort(leaves, queries.count, sizeof *leaves, compare_nodes);
}

size_t weft_prune_paths(uint32_t *siblings, reached *nodes, tree_queries queries, weft_tile paths)
{
    size_t count = queries.count;
    size_t kept = 0;
    weft_sorted_leaves(nodes, queries);
    for (size_t level = 0; level < queries.levels; level++) {
        size_t parents = 0;
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && nodes[end].node / 2 == nodes[first].node / 2) {
                end++;
            }
            if (nodes[end - 1].node == nodes[first].node) {
                memcpy(siblings + kept++ * WEFT_DIGEST_WORDS,
                       paths.words + nodes[first].query * paths.stride + level * WEFT_DIGEST_WORDS,
                       WEFT_DIGEST_WORDS * sizeof *siblings);
            }
            nodes[parents++] = (reached){nodes[first].node / 2, nodes[first].query};
        }
        count = parents;
    }
    return kept;
}
