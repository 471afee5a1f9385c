/* Opening a tree at many leaves. */
#include "tasks/tree.h"

/* A word from anywhere in a large matrix costs as much as this many instructions. */
#define MISS_COST 40.0

KERNEL_FUNCTIONS(gather)
KERNEL_FUNCTIONS(path)

static weft_cost gather_cost(const weft_task *task)
{
    double words = tile_words(task->tiles[GATHER_OUTPUT]);
    return (weft_cost){MISS_COST * words, 1, words};
}

static weft_cost path_cost(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    weft_tile out = task->tiles[PATH_OUTPUT];
    /* A block of leaves is hashed in vectors, and each layer above it takes about one more. */
    size_t vectors = tree->skipped ? tree->skipped - 1 + divide_up(two_to(tree->skipped), 16) : 0;
    double again =
        (double)vectors * weft_hash_cost(tree->hasher, weft_leaf_words(task, PATH_MATRICES));
    return (weft_cost){MISS_COST / 2 * tile_words(out) + again * (double)out.columns, 1,
                       tile_words(out)};
}

static size_t path_scratch(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    return weft_hashing_scratch(task, PATH_MATRICES, two_to(tree->skipped));
}

static size_t path_cuda_scratch(const weft_task *task)
{
    return weft_cuda_tree_scratch(task, weft_cuda_path_leaves(task));
}

/* The second of each pair adds to the answers that another shard has begun. */
static const weft_task_kind gather_kinds[] = {
    {"query", "wrr", KERNEL(gather), .cost = gather_cost},
    {"query", "mrr", KERNEL(gather), .cost = gather_cost},
};
static const weft_task_kind path_kinds[] = {
    {"path", "wrrr*", KERNEL(path), .cost = path_cost, .scratch = path_scratch,
     .cuda_scratch = path_cuda_scratch},
    {"path", "mrrr*", KERNEL(path), .cost = path_cost, .scratch = path_scratch,
     .cuda_scratch = path_cuda_scratch},
};

/* The views are the answers, the indices, and what is looked up. GPUs
 * answer from each of its `shards` in turn, so that it need not move; CPUs share out the queries.
 */
static void record_queries(weft_graph *graph, const weft_task_kind *kinds, const weft_view *whole,
                           size_t count, tree_arguments arguments, size_t shards)
{
    weft_view out = whole[0];
    weft_view indices = whole[1];
    bool by_shards = weft_graph_machine(graph)->gpus;
    /* These tasks gain nothing from lanes, which weft_task_count assumes. */
    double operations = 8 * MISS_COST * (double)out.rows * (double)out.columns;
    for (size_t i = PATH_MATRICES; i < count; i++) {
        size_t words = whole[i].columns << arguments.log_rows_per_leaf;
        operations +=
            weft_hash_cost(arguments.hasher, words) * (double)(out.columns << arguments.skipped);
    }
    size_t tasks = by_shards ? size_min(shards, arguments.mask + 1)
                             : weft_task_count(graph, operations, indices.rows);
    for (size_t t = 0; t < tasks; t++) {
        weft_view views[PATH_MATRICES + WEFT_MAX_MATRICES] = {out, indices};
        for (size_t i = 2; i < count; i++) {
            views[i] = by_shards ? weft_row_part(whole[i], t, tasks) : whole[i];
        }
        if (by_shards) {
            arguments.first_leaf = (arguments.mask + 1) / tasks * t;
        } else {
            views[0] = weft_column_part(out, t, tasks);
            views[1] = weft_row_part(indices, t, tasks);
        }
        weft_add_task(graph, &kinds[by_shards && t], views, count, &arguments, sizeof arguments);
    }
}

static tree_arguments aim(const weft_tree *tree, tree_arguments arguments, unsigned shift,
                          unsigned level)
{
    arguments.mask = (tree->leaves >> level) - 1;
    /* Where nothing of the index is left, the leaf is the first. */
    arguments.shift = shift + level < 32 ? shift + level : 0;
    arguments.mask = shift + level < 32 ? arguments.mask : 0;
    return arguments;
}

static weft_view record_values(weft_graph *graph, const weft_tree *tree, weft_view indices,
                               unsigned shift)
{
    tree_arguments common = tree->tiers[0].arguments;
    /* Moving words is the same in any field. */
    common.target = (kernel_target){WEFT_BABYBEAR, WEFT_ISA_PORTABLE};
    common.reversed = tree->reverses_rows;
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
        record_queries(graph, gather_kinds, views, VIEW_COUNT(views), arguments,
                       tree->tiers[0].trees);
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
        record_queries(graph, path_kinds, views, PATH_MATRICES + count, arguments, self->trees);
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
