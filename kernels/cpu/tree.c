/* Merkle trees, layer by layer, and the paths through them. */
#include <string.h>

#include "kernels/cpu/hash.h"
#include "kernels/cpu/tiles.h"
#include "kernels/math/query.h"

typedef struct grower {
    const tree_arguments *tree;
    const weft_tile *matrices;
    size_t count;
    size_t leaves;       /* that the matrices span */
    weft_tile layers[2]; /* for the skipped layers, by turns */
    weft_tile joining;
    uint32_t *scratch;
} grower;

static grower start_grower(const weft_task *task, size_t first_matrix, size_t leaves)
{
    grower self = {.tree = task->arguments, .leaves = leaves, .scratch = task->scratch};
    self.matrices = task->tiles + first_matrix;
    self.count = task->tile_count - first_matrix;
    self.layers[0] = take_tile(&self.scratch, TREE_BLOCK_LEAVES + LINE_WORDS, WEFT_DIGEST_WORDS);
    self.layers[1] = take_tile(&self.scratch, TREE_BLOCK_LEAVES + LINE_WORDS, WEFT_DIGEST_WORDS);
    self.joining = take_tile(&self.scratch, TREE_BLOCK_LEAVES + LINE_WORDS, WEFT_DIGEST_WORDS);
    return self;
}

/* Makes a block of the nodes of a level, from number `first` on, given their children if any. */
static void grow(const grower *self, weft_tile nodes, weft_tile children, unsigned level,
                 size_t first)
{
    unsigned log_rows = self->tree->log_rows_per_leaf;
    weft_tile parts[KERNEL_MAX_MATRICES];
    size_t count = 0;
    for (size_t m = 0; m < self->count; m++) {
        if (self->matrices[m].rows >> log_rows == self->leaves >> level) {
            parts[count++] =
                tile_rows(self->matrices[m], first << log_rows, nodes.rows << log_rows);
        }
    }
    if (level == 0) {
        VARIANT(hash_leaves)(self->tree, nodes, parts, count, self->scratch);
        return;
    }
    VARIANT(compress)(self->tree->hasher, nodes, children, (weft_tile){0});
    if (count) {
        weft_tile joining = tile_rows(self->joining, 0, nodes.rows);
        VARIANT(hash_leaves)(self->tree, joining, parts, count, self->scratch);
        VARIANT(compress)(self->tree->hasher, nodes, nodes, joining);
    }
}

/* Grows one level of a block of leaves in scratch, where the level below it is too. */
static weft_tile grow_skipped(const grower *self, unsigned level, size_t first, size_t count)
{
    weft_tile nodes = tile_rows(self->layers[level % 2], 0, count >> level);
    grow(self, nodes, self->layers[(level + 1) % 2], level, first >> level);
    return nodes;
}

static weft_tile kept_layer(const weft_task *task, unsigned level)
{
    const tree_arguments *tree = task->arguments;
    size_t count = tree->leaves >> level;
    return level == tree->levels ? task->tiles[TREE_ROOTS]
                                 : tile_rows(task->tiles[TREE_NODES], count, count);
}

void VARIANT(tree)(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    grower self = start_grower(task, TREE_MATRICES, tree->leaves);
    weft_tile children = task->tiles[TREE_CHILDREN];
    weft_tile lowest = kept_layer(task, tree->skipped);
    for (size_t i = 0; i < children.columns; i++) {
        memcpy(tile_at(lowest, 0, i), tile_at(children, 0, i), children.rows * sizeof(uint32_t));
    }
    for (size_t first = 0; !children.words && first < tree->leaves; first += TREE_BLOCK_LEAVES) {
        size_t count = size_min(TREE_BLOCK_LEAVES, tree->leaves - first);
        weft_tile below = {0};
        for (unsigned level = 0; level < tree->skipped; level++) {
            below = grow_skipped(&self, level, first, count);
        }
        grow(&self, tile_rows(lowest, first >> tree->skipped, count >> tree->skipped), below,
             tree->skipped, first >> tree->skipped);
    }
    for (unsigned level = tree->skipped + 1; level <= tree->levels; level++) {
        weft_tile layer = kept_layer(task, level);
        for (size_t first = 0; first < layer.rows; first += TREE_BLOCK_LEAVES) {
            size_t count = size_min(TREE_BLOCK_LEAVES, layer.rows - first);
            grow(&self, tile_rows(layer, first, count),
                 tile_rows(kept_layer(task, level - 1), 2 * first, 2 * count), level, first);
        }
    }
}

void VARIANT(path)(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    weft_tile out = task->tiles[PATH_OUTPUT];
    weft_tile nodes = task->tiles[PATH_NODES];
    grower self = start_grower(task, PATH_MATRICES, nodes.rows / 2 << tree->skipped);
    size_t block = two_to(tree->skipped);
    for (size_t query = 0; query < out.columns; query++) {
        size_t leaf = query_leaf(tree, task->tiles[PATH_INDICES], query);
        for (unsigned level = 0; leaf < self.leaves && level < tree->levels; level++) {
            bool skipped = level < tree->skipped;
            weft_tile layer =
                skipped ? grow_skipped(&self, level, leaf - leaf % block, block) : nodes;
            size_t row = skipped ? (leaf % block >> level) ^ 1 : sibling_row(tree, leaf, level);
            for (size_t i = 0; i < WEFT_DIGEST_WORDS; i++) {
                *tile_at(out, (size_t)level * WEFT_DIGEST_WORDS + i, query) =
                    *tile_at(layer, row, i);
            }
        }
    }
}
