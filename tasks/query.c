/* Opening a tree at many leaves. */
#include "tasks/tree.h"

/* A word from anywhere in a large matrix costs as much as this many instructions. */
#define MISS_COST 40.0

KERNEL_FUNCTIONS(gather)
KERNEL_FUNCTIONS(path)

static weft_cost gather_cost(const weft_task *task)
{
    return (weft_cost){MISS_COST * tile_words(task->tiles[GATHER_OUTPUT]), 1};
}

static weft_cost path_cost(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    weft_tile out = task->tiles[PATH_OUTPUT];
    double again =
        tree->skipped * weft_hash_cost(tree->hasher, weft_leaf_words(task, PATH_MATRICES));
    return (weft_cost){MISS_COST / 2 * tile_words(out) + again * (double)out.columns, 1};
}

static size_t path_scratch(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    return weft_tree_scratch(weft_leaf_words(task, PATH_MATRICES), tree->log_rows_per_leaf,
                             two_to(tree->skipped));
}

static const weft_task_kind gather_kind = {"query", "wrr", KERNEL(gather), .cost = gather_cost};
static const weft_task_kind path_kind = {"path", "wrrr*", KERNEL(path), .cost = path_cost,
                                         .scratch = path_scratch};

/* Both kinds have the answers as their first view and the indices as their second. */
static void record_queries(weft_graph *graph, const weft_task_kind *kind, weft_view *views,
                           size_t count, const tree_arguments *arguments)
{
    weft_view out = views[0];
    weft_view indices = views[1];
    /* These tasks gain nothing from lanes, which weft_task_count assumes. */
    double operations = 8 * MISS_COST * (double)out.rows * (double)out.columns;
    size_t tasks = weft_task_count(graph, operations, indices.rows);
    for (size_t t = 0; t < tasks; t++) {
        views[0] = weft_column_part(out, t, tasks);
        views[1] = weft_row_part(indices, t, tasks);
        weft_add_task(graph, kind, views, count, arguments, sizeof *arguments);
    }
}

static tree_arguments aim(const weft_tree *tree, tree_arguments arguments, unsigned shift,
                          unsigned level)
{
    arguments.mask = (tree->leaves >> level) - 1;
    if (shift + level < 32) {
        arguments.shift = shift + level;
    } else {
        arguments.mask = 0;
    }
    return arguments;
}

static weft_view record_values(weft_graph *graph, const weft_tree *tree, weft_view indices,
                               unsigned shift)
{
    tree_arguments common = tree->tiers[0].arguments;
    common.target.isa = WEFT_ISA_PORTABLE;
    size_t words = 0;
    for (size_t m = 0; m < tree->count; m++) {
        words += tree->matrices[m].columns << common.log_rows_per_leaf;
    }
    weft_view values = weft_buffer(graph, "opened rows", words, indices.rows);
    words = 0;
    for (size_t m = 0; m < tree->count; m++) {
        size_t own = tree->matrices[m].columns << common.log_rows_per_leaf;
        weft_view views[] = {weft_rows(values, words, own), indices, tree->matrices[m]};
        tree_arguments arguments = aim(tree, common, shift, weft_matrix_level(tree, m));
        record_queries(graph, &gather_kind, views, VIEW_COUNT(views), &arguments);
        words += own;
    }
    return values;
}

static weft_view record_paths(weft_graph *graph, const weft_tree *tree, weft_view indices,
                              unsigned shift)
{
    weft_view path =
        weft_buffer(graph, "paths", (size_t)tree->levels * WEFT_DIGEST_WORDS, indices.rows);
    for (size_t i = 0; i < tree->tier_count && tree->tiers[i].arguments.levels; i++) {
        const tier *self = &tree->tiers[i];
        tree_arguments arguments = aim(tree, self->arguments, shift, self->base);
        weft_view views[PATH_MATRICES + WEFT_MAX_MATRICES] = {
            weft_rows(path, (size_t)self->base * WEFT_DIGEST_WORDS,
                      (size_t)arguments.levels * WEFT_DIGEST_WORDS),
            indices, self->nodes};
        size_t count = arguments.skipped ? weft_tree_matrices(views + PATH_MATRICES, tree, 0,
                                                              arguments.skipped - 1, 0, 1)
                                         : 0;
        record_queries(graph, &path_kind, views, PATH_MATRICES + count, &arguments);
    }
    return path;
}

weft_answers weft_query(weft_graph *graph, const weft_tree *tree, weft_view indices, unsigned shift)
{
    if (!weft_require(graph, tree && indices.columns == 1 && shift < 32, "query",
                      "it needs a tree, a column of indices and a shift below 32")) {
        return (weft_answers){0};
    }
    weft_view values = record_values(graph, tree, indices, shift);
    return (weft_answers){values, record_paths(graph, tree, indices, shift)};
}
