/* Finding a query's leaf and its siblings. */
#ifndef WEFT_KERNELS_MATH_QUERY_H
#define WEFT_KERNELS_MATH_QUERY_H

#include "kernels/arguments.h"
#include "kernels/math/tile.h"

/* The bits of x below a power of two, in reverse. */
INLINE size_t reverse_below(size_t x, size_t bound)
{
    size_t mirrored = 0;
    for (; bound > 1; bound /= 2, x /= 2) {
        mirrored = 2 * mirrored + x % 2;
    }
    return mirrored;
}

/* A leaf before the task's first wraps around to one past its last. */
INLINE size_t query_leaf(const tree_arguments *tree, weft_tile indices, size_t query)
{
    size_t leaf = indices.words[query] >> tree->shift & tree->mask;
    return (tree->reversed ? reverse_below(leaf, tree->mask + 1) : leaf) - tree->first_leaf;
}

/* The row of the sibling at `level`, among trees whose nodes lie one after another. */
INLINE size_t sibling_row(const tree_arguments *tree, size_t leaf, unsigned level)
{
    size_t tree_rows = 2 * tree->leaves >> tree->skipped;
    size_t within = (tree->leaves + (leaf & (tree->leaves - 1))) >> level;
    return leaf / tree->leaves * tree_rows + (within ^ 1);
}

/* Where word `word` of a leaf lies. */
INLINE const uint32_t *leaf_word(const tree_arguments *tree, weft_tile matrix, size_t leaf,
                                 size_t word)
{
    if (tree->by_columns) {
        size_t column = word >> tree->log_rows_per_leaf;
        return tile_at(matrix, ((leaf - column) << tree->log_rows_per_leaf) + word, column);
    }
    size_t row = tree->log_rows_per_leaf ? word / matrix.columns : 0;
    return tile_at(matrix, (leaf << tree->log_rows_per_leaf) + row, word - row * matrix.columns);
}

#endif
