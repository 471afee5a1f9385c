/* The blocks of weft/commit.h. */
#include "weft/commit.h"

#include <string.h>

#include "tests/support/reference/merkle.h"
#include "tests/tasks/properties/properties.h"

typedef struct commitment {
    weft_tree_shape shape;
    bool reversed;
    unsigned log_leaves;
    size_t count;
    matrix leaves[WEFT_MAX_MATRICES];
    weft_view views[WEFT_MAX_MATRICES];
} commitment;

static const weft_hasher *hasher_of(const trial *self)
{
    return weft_hasher_open(self->graph, self->in.field, self->choice.hash, self->choice.constants);
}

/* BLAKE3 has chunks of 256 words, and a tree over them. */
void try_hash_rows(trial *self)
{
    size_t columns = random_one_in(3) ? random_between(250, 2400) : random_size(9);
    size_t rows = random_size(columns > 250 ? 6 : columns > 32 ? 8 : 11);
    note("%zu x %zu", rows, columns);
    matrix words = matrix_montgomery(&self->in, matrix_random(&self->in, rows, columns));
    matrix digests = matrix_zero(rows, WEFT_DIGEST_WORDS);
    for (size_t row = 0; row < rows; row++) {
        hash_leaf(self->choice, cell(digests, row, 0), cell(words, row, 0), columns);
    }
    expect_words(self, "digests",
                 weft_hash_rows(self->graph, hasher_of(self), trial_words(self, words)), digests);
}

/* One matrix, at any place, is as tall as the tree. */
static void draw_matrices(trial *self, commitment *made, unsigned most_log_columns)
{
    unsigned lowest =
        made->shape.cap_height < made->log_leaves ? made->shape.cap_height : made->log_leaves;
    size_t tallest = random_between(0, made->count - 1);
    note("cap height %u, 2^%u rows per leaf", made->shape.cap_height,
         made->shape.log_rows_per_leaf);
    for (size_t m = 0; m < made->count; m++) {
        unsigned log_leaves = m == tallest || random_one_in(3)
                                  ? made->log_leaves
                                  : random_between(lowest, made->log_leaves);
        size_t rows = (size_t)1 << (log_leaves + made->shape.log_rows_per_leaf);
        matrix words = matrix_montgomery(
            &self->in, matrix_random(&self->in, rows, random_size(most_log_columns)));
        note("%zu x %zu", words.rows, words.columns);
        made->views[m] = trial_words(self, words);
        made->leaves[m] = made->reversed ? matrix_reversed(words)
                                         : joined_rows(words, made->shape.log_rows_per_leaf);
    }
}

static void expect_answers(trial *self, const commitment *made, const merkle *plain,
                           const weft_tree *tree)
{
    unsigned shift = random_one_in(2) ? random_between(0, 31) : 0;
    matrix indices = matrix_zero(random_size(6), 1);
    size_t words = 0;
    for (size_t m = 0; m < made->count; m++) {
        words += made->leaves[m].columns;
    }
    matrix values = matrix_zero(indices.rows, words);
    matrix paths = matrix_zero(indices.rows, (size_t)plain->levels * WEFT_DIGEST_WORDS);
    size_t leaves = plain->layers[0].rows;
    for (size_t query = 0; query < indices.rows; query++) {
        indices.words[query] = query == 1 ? UINT32_MAX : query == 2 ? 0 : random_word();
        size_t leaf = (indices.words[query] >> shift) % leaves;
        uint32_t *end = cell(values, query, 0);
        for (const matrix *each = made->leaves; each < made->leaves + made->count; each++) {
            end = mempcpy(end, cell(*each, leaf * each->rows / leaves, 0),
                          each->columns * sizeof *end);
        }
        end = cell(paths, query, 0);
        for (unsigned level = 0; level < plain->levels; level++) {
            end = mempcpy(end, cell(plain->layers[level], (leaf >> level) ^ 1, 0),
                          WEFT_DIGEST_WORDS * sizeof *end);
        }
    }
    note("%zu queries, shift %u", indices.rows, shift);
    weft_answers answers = weft_query(self->graph, tree, trial_words(self, indices), shift);
    expect_words(self, "opened rows", answers.values, matrix_transposed(values));
    expect_words(self, "paths", answers.path, matrix_transposed(paths));
}

static void commit_and_query(trial *self, commitment *made, unsigned most_log_columns)
{
    draw_matrices(self, made, most_log_columns);
    merkle plain = merkle_of(self->choice, made->leaves, made->count, made->shape.cap_height);
    int dropped = random_one_in(3) ? (int)random_between(0, WEFT_MAX_DROPPED_LAYERS) : WEFT_AUTO;
    note("%d layers dropped", dropped);
    const weft_tree *tree = made->reversed
                                ? weft_commit_reversed(self->graph, hasher_of(self), made->views[0],
                                                       made->shape.cap_height)
                                : weft_commit_dropping(self->graph, hasher_of(self), made->views,
                                                       made->count, made->shape, dropped);
    expect_answers(self, made, &plain, tree);
    expect_words(self, "cap", weft_tree_cap(tree), plain.layers[plain.levels]);
}

void try_commit(trial *self)
{
    commitment made = {.log_leaves = random_between(0, 11)};
    unsigned log_words = made.log_leaves > 7 ? 14 - made.log_leaves : 9;
    made.count = made.log_leaves < 6 && random_one_in(8) ? WEFT_MAX_MATRICES : random_size(2);
    made.shape.cap_height = random_one_in(4) ? random_between(0, 12) : random_between(0, 2);
    if (random_one_in(2)) {
        made.shape.log_rows_per_leaf = random_between(1, log_words - 1);
    } else if (random_one_in(3)) {
        made.reversed = true;
        made.count = 1;
    }
    commit_and_query(self, &made, log_words - made.shape.log_rows_per_leaf);
}

/* These keep none of their lowest layers, which a query hashes again. */
void try_commit_tall(trial *self)
{
    commitment made = {.log_leaves = 14, .count = random_between(1, 4)};
    made.shape.cap_height = random_between(0, 10);
    made.shape.log_rows_per_leaf = random_between(0, 2);
    commit_and_query(self, &made, 1);
}
