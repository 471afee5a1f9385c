/* How much scratch the kernels take. */
#include "kernels/bits.h"
#include "kernels/kernels.h"

/* Enough to fill a large card a few times over, where each still has a long run of rows. */
#define EVALUATE_WARPS 16384
#define SHORTEST_SLICE 1024

/* A program with many registers gets fewer blocks, down to one, rather than more memory. */
#define QUOTIENT_BLOCKS 1024
#define QUOTIENT_BYTES ((size_t)1 << 30)

size_t weft_tree_scratch(size_t words, unsigned log_rows_per_leaf, size_t leaves)
{
    /* Rounded up to the most leaves that any variant hashes at once. */
    size_t block = divide_up(size_min(leaves, TREE_BLOCK_LEAVES), 32) * 32;
    size_t layers = (size_t)3 * (TREE_BLOCK_LEAVES + 16) * WEFT_DIGEST_WORDS;
    size_t pointers = 2 * words + 16;
    size_t dealt = log_rows_per_leaf ? block * (words + two_to(log_rows_per_leaf + 1)) : 0;
    size_t stacks = block * WEFT_DIGEST_WORDS * (log2_of(divide_up(words, 256)) + 1);
    return sizeof(uint32_t) * (layers + pointers + dealt + stacks);
}

size_t weft_cuda_path_leaves(const weft_task *task)
{
    unsigned log_queries = log2_of(2 * task->tiles[PATH_INDICES].rows - 1);
    unsigned skipped = ((const tree_arguments *)task->arguments)->skipped;
    return size_min(two_to(log_queries + skipped), CUDA_SKIPPED_LEAVES);
}

size_t weft_cuda_tree_scratch(const weft_task *task, size_t leaves)
{
    size_t nodes = 2 * size_min(leaves, CUDA_SKIPPED_LEAVES);
    bool skips = ((const tree_arguments *)task->arguments)->skipped;
    return skips ? nodes * WEFT_DIGEST_WORDS * sizeof(uint32_t) : 0;
}

size_t weft_cuda_evaluate_slices(const weft_task *task)
{
    weft_tile values = task->tiles[0];
    size_t wanted = EVALUATE_WARPS / divide_up(values.columns, CUDA_DOT_COLUMNS);
    return two_to(log2_of(size_min(wanted, values.rows / SHORTEST_SLICE)));
}

size_t weft_cuda_evaluate_scratch(const weft_task *task)
{
    size_t slices = weft_cuda_evaluate_slices(task);
    weft_tile products = task->tiles[2];
    return slices > 1 ? slices * products.rows * products.columns * sizeof(uint32_t) : 0;
}

static size_t quotient_block_bytes(const weft_task *task)
{
    size_t registers = ((const quotient_arguments *)task->arguments)->registers;
    bool cached = registers <= CUDA_QUOTIENT_CACHED_REGISTERS;
    return cached ? 0 : registers * CUDA_QUOTIENT_ROWS * sizeof(uint32_t);
}

size_t weft_cuda_quotient_blocks(const weft_task *task)
{
    size_t blocks = divide_up(task->tiles[QUOTIENT_OUTPUT].rows, CUDA_QUOTIENT_ROWS);
    size_t each = quotient_block_bytes(task);
    size_t most = each ? size_min(QUOTIENT_BLOCKS, QUOTIENT_BYTES / each) : blocks;
    return size_min(blocks, size_max(1, most));
}

size_t weft_cuda_quotient_scratch(const weft_task *task)
{
    return weft_cuda_quotient_blocks(task) * quotient_block_bytes(task);
}
