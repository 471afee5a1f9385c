#include "tests/support/reference/merkle.h"

#include <string.h>

/* The digest of each row of the matrices of this height, side by side; or no rows. */
static matrix hash_height(hash_choice choice, const matrix *matrices, size_t count, size_t rows)
{
    size_t words = 0;
    for (size_t m = 0; m < count; m++) {
        words += matrices[m].rows == rows ? matrices[m].columns : 0;
    }
    matrix digests = matrix_zero(words ? rows : 0, WEFT_DIGEST_WORDS);
    uint32_t *leaf = matrix_zero(1, words).words;
    for (size_t row = 0; row < digests.rows; row++) {
        uint32_t *end = leaf;
        for (size_t m = 0; m < count; m++) {
            if (matrices[m].rows == rows) {
                end = mempcpy(end, cell(matrices[m], row, 0), matrices[m].columns * sizeof *end);
            }
        }
        hash_leaf(choice, cell(digests, row, 0), leaf, words);
    }
    return digests;
}

merkle merkle_of(hash_choice choice, const matrix *matrices, size_t count, unsigned cap_height)
{
    size_t rows = 0;
    for (size_t m = 0; m < count; m++) {
        rows = matrices[m].rows > rows ? matrices[m].rows : rows;
    }
    merkle tree = {.layers = {hash_height(choice, matrices, count, rows)}};
    while (rows >> cap_height > 1) {
        rows /= 2;
        matrix children = tree.layers[tree.levels];
        matrix parents = tree.layers[++tree.levels] = matrix_zero(rows, WEFT_DIGEST_WORDS);
        matrix shorter = hash_height(choice, matrices, count, rows);
        for (size_t row = 0; row < rows; row++) {
            uint32_t *node = cell(parents, row, 0);
            hash_pair(choice, node, cell(children, 2 * row, 0), cell(children, 2 * row + 1, 0));
            if (shorter.rows) {
                hash_pair(choice, node, node, cell(shorter, row, 0));
            }
        }
    }
    return tree;
}

matrix joined_rows(matrix of, unsigned log_rows)
{
    return (matrix){of.words, of.rows >> log_rows, of.columns << log_rows};
}
