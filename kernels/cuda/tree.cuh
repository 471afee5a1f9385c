/* Merkle trees and their paths for any hash, with a leaf or a node in each thread. The file that
 * includes this defines the hashes, as the four functions that are only declared here. */
#ifndef WEFT_KERNELS_CUDA_TREE_CUH
#define WEFT_KERNELS_CUDA_TREE_CUH

#include "kernels/cuda/moves.cuh"
#include "kernels/math/query.h"

constexpr unsigned LEAF_THREADS = 128;

/* A block's threads make a layer, half of them the next, and so on. While there are blocks enough
 * to fill a card, they stop at the last whole warp; above that they go on to a single node. */
constexpr unsigned WIDE_LEVELS = 4;
constexpr unsigned TOP_LEVELS = 9;
constexpr size_t TOP_NODES = 1 << 16;

/* Room for the state of any hash. */
constexpr unsigned SPONGE_WORDS = 50;

/* Which leaves are hashed: those from `first` on; or with indices, for each query the block of
 * leaves under its lowest kept node. */
struct leaf_choice {
    tree_arguments tree; /* only what places leaves and siblings */
    weft_tile indices;
    size_t first;
    size_t leaves; /* that the matrices span */
};

/* The matrices that join a tree at one level. */
struct leaf_source {
    leaf_choice choice;
    weft_tile matrices[KERNEL_MAX_MATRICES];
    uint32_t count, words;
    unsigned log_rows, level;
};

/* Leaves the digest in the first words of a sponge of zeros. */
template <weft_hash Hash>
INLINE void hash_leaf(vec *sponge, const leaf_source &source, size_t leaf,
                      const poseidon2_keys *keys);

/* Replaces the first of two digests with their parent. */
template <weft_hash Hash> INLINE void compress(vec *pair, const poseidon2_keys *keys);

/* The instances of the next two kernels for a hasher. */
using leaves_kernel = void (*)(weft_tile, leaf_source, weft_hasher, bool);
using layers_kernel = void (*)(weft_tile, weft_tile, unsigned, poseidon2_keys);
static leaves_kernel leaves_for(const weft_hasher &hasher);
static layers_kernel layers_for(const weft_hasher &hasher);

INLINE size_t node_of_thread(const leaf_choice &choice, unsigned level)
{
    if (!choice.indices.words) {
        return (choice.first >> level) + thread_number();
    }
    unsigned log_block = choice.tree.skipped - level;
    size_t query = thread_number() >> log_block;
    size_t leaf = query < choice.indices.rows ? query_leaf(&choice.tree, choice.indices, query) : 0;
    /* What another shard answers is made of the first leaves, and not used. */
    size_t block = leaf < choice.leaves ? leaf >> choice.tree.skipped : 0;
    return ((block - query) << log_block) + thread_number();
}

INLINE void store_digest(weft_tile layer, size_t row, const vec *digest)
{
    UNROLL
    for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
        *tile_at(layer, row, i) = digest[i];
    }
}

/* Writes each leaf's digest, or if it `joins` a node, compresses the two. */
template <weft_hash Hash>
static __global__ void __launch_bounds__(LEAF_THREADS)
    hash_leaves(weft_tile layer, const __grid_constant__ leaf_source source,
                const __grid_constant__ weft_hasher hasher, bool joins)
{
    size_t leaf = thread_number();
    if (leaf >= layer.rows) {
        return;
    }
    vec words[SPONGE_WORDS] = {};
    hash_leaf<Hash>(words, source, node_of_thread(source.choice, source.level), &hasher.sponge);
    if (joins) {
        UNROLL
        for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
            words[WEFT_DIGEST_WORDS + i] = words[i];
            words[i] = *tile_at(layer, leaf, i);
        }
        compress<Hash>(words, &hasher.compression);
    }
    store_digest(layer, leaf, words);
}

EVERYWHERE weft_tile layer_of(weft_tile nodes, weft_tile roots, size_t count)
{
    return count == roots.rows ? roots : tile_rows(nodes, count, count);
}

/* `levels` layers, of which the first has a node for each thread. */
template <weft_hash Hash>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    hash_layers(weft_tile nodes, weft_tile roots, unsigned levels,
                const __grid_constant__ poseidon2_keys keys)
{
    /* Each layer has the place that it would have in a tree's nodes. */
    __shared__ uint2 made[WEFT_DIGEST_WORDS][BLOCK_THREADS];
    vec pair[2 * WEFT_DIGEST_WORDS];
    UNROLL
    for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
        const uint32_t *children = tile_at(nodes, 2 * (thread_count() + thread_number()), i);
        pair[i] = children[0];
        pair[WEFT_DIGEST_WORDS + i] = children[1];
    }
    ROLLED
    for (unsigned level = 0; level < levels; level++) {
        unsigned count = blockDim.x >> level;
        if (threadIdx.x < count) {
            compress<Hash>(pair, &keys);
            store_digest(layer_of(nodes, roots, thread_count() >> level),
                         blockIdx.x * count + threadIdx.x, pair);
            UNROLL
            for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
                reinterpret_cast<vec *>(made[i])[count + threadIdx.x] = pair[i];
            }
        }
        __syncthreads();
        if (threadIdx.x < count / 2) {
            UNROLL
            for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
                uint2 children = made[i][count / 2 + threadIdx.x];
                pair[i] = children.x;
                pair[WEFT_DIGEST_WORDS + i] = children.y;
            }
        }
    }
}

/* One growth of layers, from some leaves or a layer in `nodes` up to `roots`. */
struct growth {
    const weft_task *task;
    size_t first_matrix;
    leaf_choice choice;
    size_t leaves; /* that it would start from */
    weft_tile nodes, roots;
};

static growth begin_growth(const weft_task *task, size_t first_matrix, size_t spanned)
{
    const auto &tree = arguments_of<tree_arguments>(task);
    growth job = {};
    job.task = task;
    job.first_matrix = first_matrix;
    job.choice.leaves = spanned;
    job.choice.tree.log_rows_per_leaf = tree.log_rows_per_leaf;
    job.choice.tree.skipped = tree.skipped;
    job.choice.tree.leaves = tree.leaves;
    job.choice.tree.shift = tree.shift;
    job.choice.tree.mask = tree.mask;
    job.choice.tree.first_leaf = tree.first_leaf;
    return job;
}

static const weft_hasher &hasher_of(const growth &job)
{
    return *arguments_of<tree_arguments>(job.task).hasher;
}

/* The matrices that join the layer of `count` nodes. */
static leaf_source source_of(const growth &job, size_t count)
{
    leaf_source source = {};
    source.log_rows = job.choice.tree.log_rows_per_leaf;
    source.level = log2_of(job.leaves / count);
    source.choice = job.choice;
    for (size_t m = job.first_matrix; m < job.task->tile_count; m++) {
        weft_tile matrix = job.task->tiles[m];
        if (matrix.rows >> source.log_rows == job.choice.leaves >> source.level) {
            source.matrices[source.count++] = matrix;
            source.words += matrix.columns << source.log_rows;
        }
    }
    return source;
}

static void queue_leaves(const growth &job, size_t count)
{
    leaf_source source = source_of(job, count);
    if (source.words) {
        launch(leaves_for(hasher_of(job)), divide_up(count, LEAF_THREADS), LEAF_THREADS, 0,
               job.task->stream, layer_of(job.nodes, job.roots, count), source, hasher_of(job),
               source.level > 0);
    }
}

/* Grows from a layer of `count` nodes to the roots. A launch ends where a matrix joins. */
static void queue_layers(const growth &job, size_t count)
{
    while (count > job.roots.rows) {
        unsigned most = count > TOP_NODES ? WIDE_LEVELS : TOP_LEVELS;
        unsigned levels = 1;
        while (levels < most && count >> levels > job.roots.rows &&
               !source_of(job, count >> levels).words) {
            levels++;
        }
        size_t threads = size_min(count / 2, BLOCK_THREADS);
        launch(layers_for(hasher_of(job)), count / 2 / threads, threads, 0, job.task->stream,
               job.nodes, job.roots, levels, hasher_of(job).compression);
        count >>= levels;
        queue_leaves(job, count);
    }
}

/* Room for the layers that are not kept, of this many leaves. */
static weft_tile scratch_nodes(const weft_task *task, size_t leaves)
{
    return {static_cast<uint32_t *>(task->scratch), 2 * leaves, 2 * leaves, WEFT_DIGEST_WORDS};
}

/* Makes the lowest kept layer, from a share of the leaves at a time. */
static void queue_skipped(growth job, weft_tile lowest)
{
    unsigned skipped = job.choice.tree.skipped;
    job.leaves = size_min(job.leaves, CUDA_SKIPPED_LEAVES);
    job.nodes = scratch_nodes(job.task, job.leaves);
    for (; job.choice.first < job.choice.leaves; job.choice.first += job.leaves) {
        job.roots = tile_rows(lowest, job.choice.first >> skipped, job.leaves >> skipped);
        queue_leaves(job, job.leaves);
        queue_layers(job, job.leaves);
    }
}

void VARIANT(tree)(const weft_task *task)
{
    const auto &tree = arguments_of<tree_arguments>(task);
    growth job = begin_growth(task, TREE_MATRICES, tree.leaves);
    job.leaves = tree.leaves;
    job.nodes = task->tiles[TREE_NODES];
    job.roots = task->tiles[TREE_ROOTS];
    weft_tile lowest = layer_of(job.nodes, job.roots, tree.leaves >> tree.skipped);
    if (task->tiles[TREE_CHILDREN].words) {
        VARIANT(copy_tile)(lowest, task->tiles[TREE_CHILDREN], task->stream);
    } else if (tree.skipped) {
        queue_skipped(job, lowest);
    } else {
        queue_leaves(job, tree.leaves);
    }
    queue_layers(job, lowest.rows);
}

/* `again` has the layers that are not kept, for a block of leaves to each query. */
static __global__ void gather_siblings(leaf_choice choice, weft_tile out, weft_tile nodes,
                                       weft_tile again)
{
    const tree_arguments &tree = choice.tree;
    size_t query = thread_number() / out.rows;
    size_t word = thread_number() % out.rows;
    size_t leaf = query < out.columns ? query_leaf(&tree, choice.indices, query) : SIZE_MAX;
    if (leaf >= choice.leaves) {
        return;
    }
    unsigned level = word / WEFT_DIGEST_WORDS;
    size_t place = again.rows / 2 + (query << tree.skipped) + (leaf & ((1 << tree.skipped) - 1));
    *tile_at(out, word, query) =
        level < tree.skipped
            ? *tile_at(again, place >> level ^ 1, word % WEFT_DIGEST_WORDS)
            : *tile_at(nodes, sibling_row(&tree, leaf, level), word % WEFT_DIGEST_WORDS);
}

void VARIANT(path)(const weft_task *task)
{
    unsigned skipped = arguments_of<tree_arguments>(task).skipped;
    weft_tile indices = task->tiles[PATH_INDICES];
    weft_tile nodes = task->tiles[PATH_NODES];
    growth job = begin_growth(task, PATH_MATRICES, nodes.rows / 2 << skipped);
    job.leaves = weft_cuda_path_leaves(task);
    size_t at_once = skipped ? job.leaves >> skipped : indices.rows;
    for (size_t first = 0; first < indices.rows; first += at_once) {
        weft_tile out = task->tiles[PATH_OUTPUT];
        out.words += first * out.stride;
        out.columns = size_min(at_once, indices.rows - first);
        job.choice.indices = tile_rows(indices, first, out.columns);
        if (skipped) {
            job.nodes = scratch_nodes(task, job.leaves);
            job.roots = tile_rows(job.nodes, 2 * at_once, 2 * at_once);
            queue_leaves(job, job.leaves);
            queue_layers(job, job.leaves);
        }
        launch_threads(gather_siblings, out.rows * out.columns, task->stream, job.choice, out,
                       nodes, job.nodes);
    }
}

#endif
