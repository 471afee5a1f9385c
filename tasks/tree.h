/* A committed tree: a tier of subtrees, and if their roots are not the cap yet, a tier above. */
#ifndef WEFT_TASKS_TREE_H
#define WEFT_TASKS_TREE_H

#include "tasks/tasks.h"
#include "weft/commit.h"

_Static_assert(WEFT_MAX_MATRICES == KERNEL_MAX_MATRICES, "the kernels take every matrix");

typedef struct tier {
    tree_arguments arguments;
    size_t trees;
    unsigned base; /* the level of its leaves in the whole tree */
    weft_view nodes, roots;
} tier;

struct weft_tree {
    weft_view matrices[WEFT_MAX_MATRICES];
    size_t count;
    size_t leaves;
    unsigned levels; /* below the cap */
    bool reverses_rows;
    tier tiers[2];
    size_t tier_count;
};

/* The level at which a matrix joins the tree. */
unsigned weft_matrix_level(const weft_tree *tree, size_t matrix);

/* Copies part `index` of `parts` of each matrix that joins at a level from `lowest` to `highest`.
 */
size_t weft_tree_matrices(weft_view *views, const weft_tree *tree, unsigned lowest,
                          unsigned highest, size_t index, size_t parts);

/* The words in a leaf of each of these tiles together. */
size_t weft_leaf_words(const weft_task *task, size_t first_matrix);

/* The scratch that a CPU takes to hash so many of them. */
size_t weft_hashing_scratch(const weft_task *task, size_t first_matrix, size_t leaves);

#endif
