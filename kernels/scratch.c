/* How much scratch the CPU kernels take. */
#include "kernels/bits.h"
#include "kernels/kernels.h"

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
