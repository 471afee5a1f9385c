/* The blocks of weft/ntt.h and weft/commit.h over Goldilocks. */
#include "weft/goldilocks.h"

#include <string.h>

#include "tests/support/reference/wide.h"
#include "tests/tasks/properties/properties.h"

#define P WEFT_GOLDILOCKS_MODULUS
#define DIGEST 4

static matrix values_of(wide_matrix coefficients, size_t rows, uint64_t shift)
{
    uint64_t root = wide_power(WEFT_GOLDILOCKS_GENERATOR, (P - 1) / rows, P);
    return wide_words(wide_evaluated(coefficients, rows, root, shift, P));
}

/* In natural order, and with p added where that fits. */
static weft_source source_of(trial *self, matrix values)
{
    wide_matrix given = wide_zeros(values.rows / 2, values.columns);
    for (size_t row = 0; row < given.rows; row++) {
        for (size_t column = 0; column < given.columns; column++) {
            uint64_t value =
                (uint64_t)*cell(values, 2 * row + 1, column) << 32 | *cell(values, 2 * row, column);
            *wide_cell(given, reversed_row(row, given.rows), column) =
                value < 0 - P ? value + P : value;
        }
    }
    weft_source source =
        weft_goldilocks_source_open(self->graph, "source", given.rows, given.columns);
    trial_bind(self, source.input, (const uint32_t *)given.values);
    return source;
}

void try_goldilocks_ntt(trial *self)
{
    unsigned log_rows = random_between(0, 14);
    size_t rows = (size_t)1 << log_rows;
    wide_matrix coefficients =
        wide_random(P, rows, random_size(log_rows > 7 ? (14 - log_rows) / 2 : 5));
    if (random_one_in(4)) {
        /* Constants have small values too. */
        for (size_t i = 0; i < rows * coefficients.columns; i++) {
            coefficients.values[i] = i % rows ? 0 : random_word();
        }
    }
    unsigned log_blowup = random_between(0, log_rows > 11 ? 1 : 3);
    uint32_t shift = random_one_in(2) ? WEFT_GOLDILOCKS_GENERATOR : random_word() | 1;
    note("2^%u x %zu, blowup 2^%u, shift %u", log_rows, coefficients.columns, log_blowup, shift);
    weft_graph *graph = self->graph;
    weft_domain *domain =
        weft_goldilocks_domain_open(graph, log_rows + log_blowup + random_one_in(2));
    matrix values = values_of(coefficients, rows, 1);
    weft_view given = trial_words(self, values);
    switch (random_between(0, 3)) {
    case 0:
        expect_words(self, "values",
                     weft_ntt(graph, domain, trial_words(self, wide_words(coefficients))), values);
        expect_words(self, "coefficients", weft_inverse_ntt(graph, domain, given),
                     wide_words(coefficients));
        break;
    case 1:
        expect_words(self, "extension", weft_extend(graph, domain, given, log_blowup, shift),
                     values_of(coefficients, rows << log_blowup, shift));
        break;
    case 2:
        expect_words(
            self, "extension",
            weft_extend_source(graph, domain, source_of(self, values), log_blowup, shift).values,
            values_of(coefficients, rows << log_blowup, shift));
        break;
    default: {
        weft_view cosets = weft_buffer(graph, "cosets", values.rows << log_blowup, values.columns);
        weft_extend_coset(graph, domain, cosets, given, 0);
        expect_words(self, "cosets", cosets, values_of(coefficients, rows << log_blowup, 1));
    }
    }
}

/* Both have a column for each leaf or node. */
static wide_matrix digests_of(wide_matrix leaves)
{
    wide_matrix digests = wide_zeros(DIGEST, leaves.columns);
    for (size_t leaf = 0; leaf < leaves.columns; leaf++) {
        boojum_hash(wide_cell(digests, 0, leaf), wide_cell(leaves, 0, leaf), leaves.rows);
    }
    return digests;
}

static wide_matrix leaves_of(wide_matrix columns, unsigned log_rows)
{
    wide_matrix leaves = wide_zeros(columns.columns << log_rows, columns.rows >> log_rows);
    for (size_t leaf = 0; leaf < leaves.columns; leaf++) {
        for (size_t column = 0; column < columns.columns; column++) {
            memcpy(wide_cell(leaves, column << log_rows, leaf),
                   wide_cell(columns, leaf << log_rows, column), sizeof(uint64_t) << log_rows);
        }
    }
    return leaves;
}

void try_goldilocks_rows(trial *self)
{
    size_t rows = random_size(8);
    wide_matrix columns = wide_random(P, rows, random_size(rows > 32 ? 3 : 6));
    note("%zu x %zu", columns.rows, columns.columns);
    weft_view digests = weft_hash_rows(self->graph, weft_goldilocks_hasher_open(self->graph),
                                       trial_words(self, wide_words(columns)));
    expect_words(self, "digests", digests,
                 matrix_transposed(wide_words(digests_of(leaves_of(columns, 0)))));
}

/* The columns come as one matrix or as two. */
static const weft_tree *commit_columns(trial *self, wide_matrix columns, weft_tree_shape shape)
{
    weft_view whole = trial_words(self, wide_words(columns));
    size_t first = random_between(1, columns.columns);
    weft_view views[] = {weft_columns(whole, 0, first),
                         weft_columns(whole, first, columns.columns - first)};
    int dropped = (int)random_between(0, WEFT_MAX_DROPPED_LAYERS + 1) - 1;
    note("%zu columns first, %d layers dropped", first, dropped);
    return weft_commit_dropping(self->graph, weft_goldilocks_hasher_open(self->graph), views,
                                first < columns.columns ? 2 : 1, shape, dropped);
}

void try_goldilocks_commit(trial *self)
{
    unsigned log_leaves = random_between(0, 9);
    weft_tree_shape shape = {.cap_height = random_between(0, random_one_in(3) ? 10 : 2)};
    shape.log_rows_per_leaf = random_one_in(2) ? random_between(0, log_leaves > 3 ? 2 : 8) : 0;
    size_t rows = (size_t)1 << (log_leaves + shape.log_rows_per_leaf);
    wide_matrix columns = wide_random(P, rows, random_size(rows > 64 ? 2 : 5));
    note("%zu x %zu, 2^%u leaves, cap height %u", rows, columns.columns, log_leaves,
         shape.cap_height);
    const weft_tree *tree = commit_columns(self, columns, shape);

    wide_matrix leaves = leaves_of(columns, shape.log_rows_per_leaf);
    matrix indices = matrix_zero(random_size(2), 1);
    unsigned levels = log_leaves > shape.cap_height ? log_leaves - shape.cap_height : 0;
    wide_matrix values = wide_zeros(leaves.rows, indices.rows);
    wide_matrix paths = wide_zeros((size_t)levels * DIGEST, indices.rows);
    for (size_t query = 0; query < indices.rows; query++) {
        indices.words[query] = random_between(0, leaves.columns - 1);
        memcpy(wide_cell(values, 0, query), wide_cell(leaves, 0, indices.words[query]),
               leaves.rows * sizeof(uint64_t));
    }
    wide_matrix layer = digests_of(leaves);
    for (size_t level = 0; level < levels; level++) {
        for (size_t query = 0; query < indices.rows; query++) {
            memcpy(wide_cell(paths, level * DIGEST, query),
                   wide_cell(layer, 0, indices.words[query] >> level ^ 1),
                   DIGEST * sizeof(uint64_t));
        }
        layer = digests_of((wide_matrix){layer.values, 2 * layer.rows, layer.columns / 2});
    }
    weft_answers answers = weft_query(self->graph, tree, trial_words(self, indices), 0);
    expect_words(self, "leaves", answers.values, wide_words(values));
    expect_words(self, "paths", answers.path, wide_words(paths));
    expect_words(self, "cap", weft_tree_cap(tree), matrix_transposed(wide_words(layer)));
}
