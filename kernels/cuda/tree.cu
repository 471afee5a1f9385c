/* Merkle trees, with a leaf or a node in each thread. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/blake3.h"
#include "kernels/math/keccak.h"
#include "kernels/math/poseidon2.h"

constexpr unsigned LEAF_THREADS = 128;

/* A block's threads make a layer, half of them the next, and so on. While there are blocks enough
 * to fill a card, they stop at the last whole warp; above that they go on to a single node. */
constexpr unsigned WIDE_LEVELS = 4;
constexpr unsigned TOP_LEVELS = 9;
constexpr size_t TOP_NODES = 1 << 16;

/* Subtrees of BLAKE3 chunks, for a leaf of up to 2^31 words. */
constexpr unsigned MOST_SUBTREES = 24;

struct leaf_source {
    weft_tile matrices[KERNEL_MAX_MATRICES];
    uint32_t words;
    unsigned log_rows;
};

/* Walks through a leaf: matrix by matrix, row by row. All but `at` is the same in every thread. */
struct leaf_reader {
    const uint32_t *at;
    size_t stride;
    uint32_t left_in_row, left, rows_begun;
};

INLINE void begin_row(leaf_reader *reader, const leaf_source &source)
{
    const weft_tile &matrix = source.matrices[reader->rows_begun >> source.log_rows];
    uint32_t row = reader->rows_begun++ & ((1 << source.log_rows) - 1);
    reader->at = matrix.words + (thread_number() << source.log_rows) + row;
    reader->stride = matrix.stride;
    reader->left_in_row = matrix.columns;
}

/* Overwrites the first `Count` words, or as many as are left. */
template <unsigned Count>
INLINE void read_words(vec *words, leaf_reader *reader, const leaf_source &source)
{
    if (reader->left_in_row >= Count) {
        UNROLL
        for (unsigned i = 0; i < Count; i++, reader->at += reader->stride) {
            words[i] = __ldg(reader->at);
        }
        reader->left_in_row -= Count;
        reader->left -= Count;
        return;
    }
    UNROLL
    for (unsigned i = 0; i < Count; i++) {
        if (reader->left) {
            if (!reader->left_in_row) {
                begin_row(reader, source);
            }
            words[i] = __ldg(reader->at);
            reader->at += reader->stride;
            reader->left_in_row--;
            reader->left--;
        }
    }
}

INLINE void blake3_leaf(vec *digest, leaf_reader reader, const leaf_source &source)
{
    blake3_chaining subtrees[MOST_SUBTREES];
    blake3_chaining chaining = {};
    ROLLED
    for (uint32_t block = 0; reader.left; block++) {
        blake3_block message = {};
        uint32_t bytes = 4 * vec_min(reader.left, BLAKE3_BLOCK_WORDS);
        read_words<BLAKE3_BLOCK_WORDS>(reinterpret_cast<vec *>(&message), &reader, source);
        uint32_t flags = blake3_flags(block, !reader.left);
        blake3_compress_inline(&chaining, &message, block / BLAKE3_CHUNK_BLOCKS, bytes, flags);
        if ((flags & (BLAKE3_CHUNK_END | BLAKE3_ROOT)) == BLAKE3_CHUNK_END) {
            subtrees[blake3_level(block)] = chaining;
            blake3_merge(subtrees, block, !reader.left);
            chaining = subtrees[0];
        }
    }
    UNROLL
    for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
        digest[i] = chaining.word[i][0];
    }
}

INLINE void keccak_leaf(vec *sponge, leaf_reader reader, const leaf_source &source)
{
    ROLLED
    while (reader.left) {
        /* A last element without a partner still overwrites 64 bits. */
        UNROLL
        for (unsigned i = 1; i < KECCAK_RATE_WORDS; i += 2) {
            sponge[i] = i == reader.left ? 0 : sponge[i];
        }
        read_words<KECCAK_RATE_WORDS>(sponge, &reader, source);
        keccak_permute_words(sponge, KECCAK_STATE_WORDS, KECCAK_STATE_WORDS);
    }
}

/* Leaves the digest in the first words of a sponge of zeros. */
template <weft_hash Hash>
INLINE void hash_leaf(vec *sponge, const leaf_source &source, const poseidon2_keys *keys)
{
    leaf_reader reader = {nullptr, 0, 0, source.words, 0};
    begin_row(&reader, source);
    if constexpr (Hash == WEFT_BLAKE3) {
        blake3_leaf(sponge, reader, source);
    } else if constexpr (Hash == WEFT_KECCAK) {
        keccak_leaf(sponge, reader, source);
    } else {
        constexpr unsigned Width = POSEIDON2_WIDTH(Hash);
        ROLLED
        while (reader.left) {
            read_words<Width - WEFT_DIGEST_WORDS>(sponge, &reader, source);
            poseidon2_permute_inline(sponge, keys, Width);
        }
    }
}

/* Replaces the first of two digests with their parent. */
template <weft_hash Hash> INLINE void compress(vec *pair, const poseidon2_keys *keys)
{
    if constexpr (POSEIDON2_WIDTH(Hash) != 0) {
        poseidon2_permute_inline(pair, keys, 2 * WEFT_DIGEST_WORDS);
    } else if constexpr (Hash == WEFT_KECCAK) {
        keccak_permute_words(pair, 2 * WEFT_DIGEST_WORDS, WEFT_DIGEST_WORDS);
    } else {
        blake3_compress_inline(reinterpret_cast<blake3_chaining *>(pair),
                               reinterpret_cast<blake3_block *>(pair), 0, 64, BLAKE3_WHOLE);
    }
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
    vec words[KECCAK_STATE_WORDS] = {};
    hash_leaf<Hash>(words, source, &hasher.sponge);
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

/* The matrices that have this many leaves. */
static leaf_source source_of(const weft_task *task, size_t leaves)
{
    leaf_source source = {};
    source.log_rows = arguments_of<tree_arguments>(task).log_rows_per_leaf;
    for (size_t m = TREE_MATRICES, count = 0; m < task->tile_count; m++) {
        if (task->tiles[m].rows >> source.log_rows == leaves) {
            source.matrices[count++] = task->tiles[m];
            source.words += task->tiles[m].columns << source.log_rows;
        }
    }
    return source;
}

static void queue_leaves(const weft_task *task, size_t count, bool joins)
{
    const weft_hasher &hasher = *arguments_of<tree_arguments>(task).hasher;
    leaf_source source = source_of(task, count);
    if (source.words) {
        launch(FOR_HASH(hasher.hash, hash_leaves), divide_up(count, LEAF_THREADS), LEAF_THREADS, 0,
               task->stream, layer_of(task->tiles[TREE_NODES], task->tiles[TREE_ROOTS], count),
               source, hasher, joins);
    }
}

/* Grows from a layer of `count` nodes, at most to the next that a matrix joins. Returns how many
 * nodes that one has. */
static size_t queue_layers(const weft_task *task, size_t count)
{
    const weft_hasher &hasher = *arguments_of<tree_arguments>(task).hasher;
    weft_tile roots = task->tiles[TREE_ROOTS];
    unsigned most = count > TOP_NODES ? WIDE_LEVELS : TOP_LEVELS;
    unsigned levels = 1;
    while (levels < most && count >> levels > roots.rows &&
           !source_of(task, count >> levels).words) {
        levels++;
    }
    size_t threads = size_min(count / 2, BLOCK_THREADS);
    auto layers = hasher.width                 ? hash_layers<WEFT_POSEIDON2_16>
                  : hasher.hash == WEFT_KECCAK ? hash_layers<WEFT_KECCAK>
                                               : hash_layers<WEFT_BLAKE3>;
    launch(layers, count / 2 / threads, threads, 0, task->stream, task->tiles[TREE_NODES], roots,
           levels, hasher.compression);
    return count >> levels;
}

void VARIANT(tree)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    size_t count = arguments_of<tree_arguments>(task).leaves;
    if (tiles[TREE_CHILDREN].words) {
        weft_tile lowest = layer_of(tiles[TREE_NODES], tiles[TREE_ROOTS], count);
        VARIANT(copy_tile)(lowest, tiles[TREE_CHILDREN], task->stream);
    } else {
        queue_leaves(task, count, false);
    }
    while (count > tiles[TREE_ROOTS].rows) {
        count = queue_layers(task, count);
        queue_leaves(task, count, true);
    }
}
