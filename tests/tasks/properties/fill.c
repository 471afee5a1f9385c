/* The blocks of weft/fill.h. */
#include "weft/fill.h"

#include <string.h>

#include "tests/support/reference/chacha.h"
#include "tests/tasks/properties/properties.h"

void try_randomise(trial *self)
{
    matrix seed = matrix_zero(WEFT_GENERATOR_SEED_WORDS, 1);
    for (size_t i = 0; i < seed.rows; i++) {
        seed.words[i] = random_word();
    }
    weft_generator *generator =
        weft_generator_open(self->graph, self->in.field, trial_words(self, seed));
    uint32_t stream = 0;
    for (int turn = 0; turn < 2; turn++) {
        matrix words = matrix_zero(random_size(11), random_size(2));
        note("%zu x %zu", words.rows, words.columns);
        for (size_t column = 0; column < words.columns; column++, stream++) {
            for (size_t row = 0; row < words.rows; row++) {
                uint32_t block[16];
                plain_chacha(block, seed.words, (uint32_t)(row / 128 * 16 + row % 16), stream);
                uint64_t bits;
                memcpy(&bits, block + row / 16 % 8 * 2, sizeof bits);
                *cell(words, row, column) =
                    canonical_of(&self->in, (uint32_t)(bits % self->in.modulus));
            }
        }
        weft_view found = weft_buffer(self->graph, "masks", words.rows, words.columns);
        weft_randomise(self->graph, generator, found);
        expect_words(self, "masks", found, words);
    }
}

void try_mix(trial *self)
{
    const ring *in = &self->in;
    matrix sum = matrix_zero(random_size(11), random_size(2));
    matrix weights = matrix_random(in, random_between(0, 9), 1);
    matrix parts = matrix_random(in, sum.rows, weights.rows * sum.columns);
    note("%zu parts of %zu x %zu", weights.rows, sum.rows, sum.columns);
    for (size_t row = 0; row < sum.rows; row++) {
        for (size_t column = 0; column < parts.columns; column++) {
            uint32_t *own = cell(sum, row, column % sum.columns);
            *own = mod_add(
                in, *own,
                mod_multiply(in, *cell(parts, row, column), weights.words[column / sum.columns]));
        }
    }
    weft_view found = weft_buffer(self->graph, "sum", sum.rows, sum.columns);
    weft_mix_columns(self->graph, in->field, found, trial_elements(self, parts), weights.words,
                     weights.rows);
    expect_elements(self, "sum", found, sum);
}

void try_rearrange(trial *self)
{
    unsigned log_count = random_between(0, 7);
    matrix given = matrix_uniform(&self->in, random_size(6), random_size(2));
    matrix repeated = matrix_zero(given.rows << log_count, given.columns);
    note("%zu x %zu, 2^%u times", given.rows, given.columns, log_count);
    for (size_t row = 0; row < repeated.rows; row++) {
        memcpy(cell(repeated, row, 0), cell(given, row >> log_count, 0),
               given.columns * sizeof(uint32_t));
    }
    expect_words(self, "repeated rows",
                 weft_repeat_rows(self->graph, trial_words(self, given), log_count), repeated);

    size_t runs = (size_t)1 << random_between(0, 12 - log_count);
    given = matrix_uniform(&self->in, runs << log_count, given.columns);
    expect_words(self, "joined rows",
                 weft_join_rows(self->graph, trial_words(self, given), log_count),
                 (matrix){given.words, runs, given.columns << log_count});
}
