/* Hashing rows, and committing to matrices. */
#include "tasks/tree.h"
#include "weft/goldilocks.h"

/* Over narrow leaves the lowest layers would take more memory than the leaves do, and a query can
 * hash them again in a few vectors. */
#define SKIPPED_LEVELS 4
#define NARROW_WORDS 64
#define FEWEST_LEAVES_TO_SKIP 16384

KERNEL_FUNCTIONS(tree)

double weft_hash_cost(const struct weft_hasher *hasher, size_t words)
{
    if (hasher->target.field == FIELD_GOLDILOCKS) {
        return 32000.0 * (double)divide_up(words, 16);
    }
    if (hasher->hash == WEFT_KECCAK) {
        return 4400.0 * (double)divide_up(words, 34);
    }
    if (!hasher->width) {
        return 850.0 * (double)divide_up(words, 16);
    }
    double sbox = hasher->target.field == WEFT_BABYBEAR ? 1 : 0.8;
    return sbox * 600 * hasher->width * (double)divide_up(words, hasher->width - WEFT_DIGEST_WORDS);
}

static double pair_cost(const struct weft_hasher *hasher)
{
    return weft_hash_cost(
        &(struct weft_hasher){hasher->target, hasher->hash, .width = hasher->width ? 16 : 0}, 1);
}

size_t weft_leaf_words(const weft_task *task, size_t first_matrix)
{
    size_t columns = 0;
    for (size_t m = first_matrix; m < task->tile_count; m++) {
        columns += task->tiles[m].columns;
    }
    return columns << ((const tree_arguments *)task->arguments)->log_rows_per_leaf;
}

static weft_cost tree_cost(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    double leaves = (double)tree->leaves;
    double each = weft_hash_cost(tree->hasher, weft_leaf_words(task, TREE_MATRICES));
    /* However few its nodes, a layer takes a whole vector. */
    double parents = leaves - (double)task->tiles[TREE_ROOTS].rows + 8.0 * tree->levels;
    return (weft_cost){leaves * each + parents * pair_cost(tree->hasher), leaves, 0};
}

/* Leaves that go by columns are read where they lie. */
size_t weft_hashing_scratch(const weft_task *task, size_t first_matrix, size_t leaves)
{
    const tree_arguments *tree = task->arguments;
    return tree->by_columns ? weft_tree_scratch(0, 0, leaves)
                            : weft_tree_scratch(weft_leaf_words(task, first_matrix),
                                                tree->log_rows_per_leaf, leaves);
}

static size_t tree_scratch(const weft_task *task)
{
    return weft_hashing_scratch(task, TREE_MATRICES,
                                ((const tree_arguments *)task->arguments)->leaves);
}

static size_t tree_cuda_scratch(const weft_task *task)
{
    return weft_cuda_tree_scratch(task, ((const tree_arguments *)task->arguments)->leaves);
}

static const weft_task_kind tree_kind = {"hash",
                                         "wwrr*",
                                         KERNEL(tree),
                                         .cost = tree_cost,
                                         .scratch = tree_scratch,
                                         .cuda_scratch = tree_cuda_scratch};

const weft_hasher *weft_hasher_open(weft_graph *graph, weft_field field, weft_hash hash,
                                    weft_round_constants constants)
{
    weft_hasher *hasher = weft_graph_allocate(graph, 1, sizeof *hasher);
    if (!weft_require_field(graph, field, "hash")) {
        return NULL;
    }
    const char *problem =
        weft_hasher_prepare(hasher, weft_target(graph, field, VECTOR_ROWS), hash, constants);
    return weft_require(graph, !problem, "hash", problem) ? hasher : NULL;
}

const weft_hasher *weft_goldilocks_hasher_open(weft_graph *graph)
{
    weft_hasher *hasher = weft_graph_allocate(graph, 1, sizeof *hasher);
    if (!weft_require_isa(graph, "hash")) {
        return NULL;
    }
    hasher->target = weft_target(graph, FIELD_GOLDILOCKS, VECTOR_ROWS);
    return hasher;
}

/* The kernels count a leaf's rows in words. */
static tree_arguments arguments_for(const weft_hasher *hasher, unsigned log_rows_per_leaf)
{
    size_t words = element_words(hasher->target.field);
    return (tree_arguments){hasher->target, hasher, log_rows_per_leaf + log2_of(words),
                            .by_columns = words > 1};
}

weft_view weft_hash_rows(weft_graph *graph, const weft_hasher *hasher, weft_view matrix)
{
    if (!weft_require(graph, hasher && matrix.rows, "hash", "it needs a hasher and a matrix")) {
        return NO_VIEW;
    }
    size_t words = element_words(hasher->target.field);
    weft_require(graph, matrix.rows % words == 0, "hash",
                 "an element of Goldilocks takes two rows");
    weft_view digests = weft_buffer(graph, "digests", matrix.rows / words, WEFT_DIGEST_WORDS);
    size_t tiles = weft_row_tiles(
        graph, (double)digests.rows * weft_hash_cost(hasher, words * matrix.columns), digests.rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view own = weft_row_part(digests, t, tiles);
        weft_view views[] = {[TREE_ROOTS] = own,
                             [TREE_MATRICES] =
                                 weft_rows(matrix, words * own.row, words * own.rows)};
        tree_arguments arguments = arguments_for(hasher, 0);
        arguments.leaves = own.rows;
        weft_add_task(graph, &tree_kind, views, VIEW_COUNT(views), &arguments, sizeof arguments);
    }
    return digests;
}

unsigned weft_matrix_level(const weft_tree *tree, size_t matrix)
{
    return log2_of(tree->leaves) + tree->tiers[0].arguments.log_rows_per_leaf -
           log2_of(tree->matrices[matrix].rows);
}

size_t weft_tree_matrices(weft_view *views, const weft_tree *tree, unsigned lowest,
                          unsigned highest, size_t index, size_t parts)
{
    size_t count = 0;
    for (size_t m = 0; m < tree->count; m++) {
        unsigned level = weft_matrix_level(tree, m);
        if (level >= lowest && level <= highest) {
            views[count++] = weft_row_part(tree->matrices[m], index, parts);
        }
    }
    return count;
}

static void record_tier(weft_graph *graph, weft_tree *tree, weft_view children)
{
    tier *self = &tree->tiers[tree->tier_count++];
    const tree_arguments *arguments = &self->arguments;
    size_t leaves = self->trees * arguments->leaves;
    self->roots = weft_buffer(graph, "roots", leaves >> arguments->levels, WEFT_DIGEST_WORDS);
    self->nodes = weft_buffer(
        graph, "tree", arguments->levels ? 2 * leaves >> arguments->skipped : 0, WEFT_DIGEST_WORDS);
    for (size_t t = 0; t < self->trees; t++) {
        weft_view views[TREE_MATRICES + WEFT_MAX_MATRICES] = {
            [TREE_ROOTS] = weft_row_part(self->roots, t, self->trees),
            [TREE_NODES] = weft_row_part(self->nodes, t, self->trees),
            [TREE_CHILDREN] = weft_row_part(children, t, self->trees),
        };
        size_t count =
            weft_tree_matrices(views + TREE_MATRICES, tree, self->base + (children.rows > 0),
                               self->base + arguments->levels, t, self->trees);
        weft_add_task(graph, &tree_kind, views, TREE_MATRICES + count, arguments,
                      sizeof *arguments);
    }
}

static bool take_matrices(weft_graph *graph, weft_tree *tree, const weft_view *matrices,
                          weft_tree_shape shape)
{
    size_t fewest = SIZE_MAX;
    for (size_t m = 0; m < tree->count; m++) {
        size_t leaves = matrices[m].rows >> shape.log_rows_per_leaf;
        weft_require(graph, is_power_of_two(matrices[m].rows) && leaves, "commit",
                     "a height must be a power of two, and at least the rows of a leaf");
        tree->matrices[m] = matrices[m];
        tree->leaves = size_max(tree->leaves, leaves);
        fewest = size_min(fewest, leaves);
    }
    unsigned cap_height = (unsigned)size_min(shape.cap_height, log2_of(tree->leaves));
    tree->levels = log2_of(tree->leaves) - cap_height;
    return weft_require(graph, fewest >= two_to(cap_height), "commit",
                        "a matrix has fewer leaves than the cap has digests");
}

static tier plan_subtrees(const weft_graph *graph, const weft_tree *tree, tree_arguments arguments,
                          int dropped)
{
    size_t words = 0;
    for (size_t m = 0; m < tree->count; m++) {
        words += tree->matrices[m].columns << arguments.log_rows_per_leaf;
    }
    double each = weft_hash_cost(arguments.hasher, words) + pair_cost(arguments.hasher);
    size_t trees = weft_row_tiles(graph, each * (double)tree->leaves, tree->leaves);
    if (dropped > 0) {
        trees = size_min(trees, size_max(1, tree->leaves >> dropped));
    }
    arguments.leaves = tree->leaves / trees;
    arguments.levels = (unsigned)size_min(log2_of(arguments.leaves), tree->levels);
    if (dropped != WEFT_AUTO) {
        arguments.skipped = (unsigned)size_min((size_t)dropped, arguments.levels);
    } else if (words <= NARROW_WORDS && tree->leaves >= FEWEST_LEAVES_TO_SKIP &&
               arguments.levels > SKIPPED_LEVELS && !weft_graph_machine(graph)->gpus) {
        arguments.skipped = SKIPPED_LEVELS;
    }
    return (tier){arguments, trees, .base = 0};
}

/* Moving the digests costs less than moving the rows. */
static weft_view reversed_leaves(weft_graph *graph, const weft_hasher *hasher, weft_view matrix)
{
    weft_source digests = {weft_hash_rows(graph, hasher, matrix),
                           matrix.rows,
                           WEFT_DIGEST_WORDS,
                           {.column_major = true, .montgomery = true}};
    return weft_load(graph, hasher->target.field, digests).values;
}

static const weft_tree *commit(weft_graph *graph, const weft_hasher *hasher,
                               const weft_view *matrices, size_t count, weft_tree_shape shape,
                               int dropped, bool reverses_rows)
{
    weft_tree *tree = weft_graph_allocate(graph, 1, sizeof *tree);
    if (!weft_require(graph, hasher && count && count <= WEFT_MAX_MATRICES, "commit",
                      "it needs a hasher and from 1 to WEFT_MAX_MATRICES matrices") ||
        !weft_require(graph, shape.log_rows_per_leaf <= WEFT_MAX_LOG_ROWS_PER_LEAF, "commit",
                      "too many rows per leaf") ||
        !weft_require(graph, dropped >= WEFT_AUTO && dropped <= WEFT_MAX_DROPPED_LAYERS, "commit",
                      "it drops from 0 to WEFT_MAX_DROPPED_LAYERS layers")) {
        return NULL;
    }
    tree_arguments arguments = arguments_for(hasher, shape.log_rows_per_leaf);
    shape.log_rows_per_leaf = arguments.log_rows_per_leaf;
    tree->count = count;
    tree->reverses_rows = reverses_rows;
    if (!take_matrices(graph, tree, matrices, shape)) {
        return NULL;
    }
    tier *lower = &tree->tiers[0];
    *lower = plan_subtrees(graph, tree, arguments, dropped);
    record_tier(graph, tree, reverses_rows ? reversed_leaves(graph, hasher, *matrices) : NO_VIEW);
    if (lower->arguments.levels < tree->levels) {
        arguments.leaves = lower->trees;
        arguments.levels = tree->levels - lower->arguments.levels;
        tree->tiers[1] = (tier){arguments, 1, .base = lower->arguments.levels};
        record_tier(graph, tree, lower->roots);
    }
    return tree;
}

const weft_tree *weft_commit(weft_graph *graph, const weft_hasher *hasher,
                             const weft_view *matrices, size_t count, weft_tree_shape shape)
{
    return commit(graph, hasher, matrices, count, shape, WEFT_AUTO, false);
}

const weft_tree *weft_commit_dropping(weft_graph *graph, const weft_hasher *hasher,
                                      const weft_view *matrices, size_t count,
                                      weft_tree_shape shape, int dropped)
{
    return commit(graph, hasher, matrices, count, shape, dropped, false);
}

const weft_tree *weft_commit_reversed(weft_graph *graph, const weft_hasher *hasher,
                                      weft_view matrix, unsigned cap_height)
{
    weft_require(graph, !hasher || hasher->target.field != FIELD_GOLDILOCKS, "commit",
                 "a tree over Goldilocks takes its rows in their order");
    return commit(graph, hasher, &matrix, 1, (weft_tree_shape){.cap_height = cap_height}, 0, true);
}

weft_view weft_tree_cap(const weft_tree *tree)
{
    return tree ? tree->tiers[tree->tier_count - 1].roots : NO_VIEW;
}
