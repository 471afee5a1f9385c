/* Checking pruned Merkle paths. */
#ifndef WEFT_PIPELINES_COMMON_VERIFIER_PATHS_H
#define WEFT_PIPELINES_COMMON_VERIFIER_PATHS_H

#include "kernels/arguments.h"
#include "pipelines/common/pruning.h"

typedef struct opened_tree {
    const char *name; /* of what it commits to, for messages */
    const uint32_t *cap;
    tree_queries queries; /* at least one */
    weft_tile leaves;     /* one to a row, in the order of the queries */
    const uint32_t *siblings;
    size_t sibling_count;
    /* How many words of a leaf, one part after another, join the tree at each level from 0 to that
     * of the cap; or NULL if all make the leaf itself. */
    const size_t *widths;
} opened_tree;

weft_status weft_check_paths(const struct weft_hasher *hasher, opened_tree tree, weft_error *error);

#endif
