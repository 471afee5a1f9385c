/* Moving words: whole tiles, and the leaves that queries ask for. */
#include "kernels/cuda/moves.cuh"
#include "kernels/math/query.h"

/* A thread copies so many rows, to have that many loads in flight. */
constexpr unsigned COPY_ROWS = 4;

static __global__ void copy_rows(weft_tile to, weft_tile from, unsigned blocks_per_column)
{
    size_t column = blockIdx.x / blocks_per_column;
    size_t first = size_t{blockIdx.x % blocks_per_column} * COPY_ROWS * blockDim.x + threadIdx.x;
    uint32_t words[COPY_ROWS];
    UNROLL
    for (unsigned i = 0; i < COPY_ROWS; i++) {
        size_t row = first + i * blockDim.x;
        words[i] = row < to.rows ? *tile_at(from, row, column) : 0;
    }
    UNROLL
    for (unsigned i = 0; i < COPY_ROWS; i++) {
        size_t row = first + i * blockDim.x;
        vec_store_some(tile_at(to, row, column), words[i], row < to.rows);
    }
}

void VARIANT(copy_tile)(weft_tile to, weft_tile from, void *stream)
{
    if (to.rows && to.words != from.words) {
        size_t threads = size_min(to.rows, BLOCK_THREADS);
        size_t blocks = divide_up(to.rows, COPY_ROWS * threads);
        launch(copy_rows, blocks * to.columns, threads, 0, stream, to, from, blocks);
    }
}

void VARIANT(copy)(const weft_task *task)
{
    VARIANT(copy_tile)(task->tiles[1], task->tiles[0], task->stream);
}

static __global__ void gather_rows(tree_arguments tree, weft_tile out, weft_tile indices,
                                   weft_tile matrix)
{
    size_t query = thread_number() / out.rows;
    size_t word = thread_number() % out.rows;
    size_t leaf = query < out.columns ? query_leaf(&tree, indices, query) : SIZE_MAX;
    if (leaf < matrix.rows >> tree.log_rows_per_leaf) {
        *tile_at(out, word, query) = *leaf_word(&tree, matrix, leaf, word);
    }
}

void VARIANT(gather)(const weft_task *task)
{
    tree_arguments tree = arguments_of<tree_arguments>(task);
    tree.hasher = nullptr;
    weft_tile out = task->tiles[GATHER_OUTPUT];
    launch_threads(gather_rows, out.rows * out.columns, task->stream, tree, out,
                   task->tiles[GATHER_INDICES], task->tiles[GATHER_MATRIX]);
}
