/* The blocks of weft/ntt.h. */
#include "weft/ntt.h"

#include "tests/support/reference/polynomial.h"
#include "tests/tasks/properties/properties.h"

typedef struct transform_case {
    matrix given;
    unsigned log_blowup;
    uint32_t shift;
    weft_domain *domain;
} transform_case;

/* Tall matrices are narrow, which is also what cuts a column into several tasks. */
static transform_case draw(trial *self)
{
    unsigned log_rows = random_one_in(24) ? random_between(15, 17) : random_between(0, 14);
    size_t columns = random_size(log_rows > 14 ? 1 : log_rows > 7 ? 16 - log_rows : 9);
    transform_case made = {.given = matrix_random(&self->in, (size_t)1 << log_rows, columns)};
    made.log_blowup = random_between(0, log_rows > 12 ? 1 : 3);
    uint32_t shifts[] = {1, self->in.generator, self->in.modulus - 1,
                         random_between(1, self->in.modulus - 1)};
    made.shift = RANDOM_ITEM(shifts);
    made.domain = weft_domain_open(self->graph, self->in.field,
                                   log_rows + made.log_blowup + random_between(2, 3));
    note("2^%u x %zu, blowup 2^%u, shift %u", log_rows, columns, made.log_blowup, made.shift);
    return made;
}

static matrix extension_of(const trial *self, transform_case of, matrix values)
{
    return evaluated(&self->in, interpolated(&self->in, values, 1), values.rows << of.log_blowup,
                     of.shift);
}

void try_ntt(trial *self)
{
    transform_case made = draw(self);
    weft_view given = trial_elements(self, made.given);
    expect_elements(self, "values", weft_ntt(self->graph, made.domain, given),
                    evaluated(&self->in, made.given, made.given.rows, 1));
    expect_elements(self, "coefficients", weft_inverse_ntt(self->graph, made.domain, given),
                    interpolated(&self->in, made.given, 1));
}

void try_extend(trial *self)
{
    transform_case made = draw(self);
    weft_view extension = weft_extend(self->graph, made.domain, trial_elements(self, made.given),
                                      made.log_blowup, made.shift);
    expect_elements(self, "extension", extension, extension_of(self, made, made.given));
}

void try_extend_coset(trial *self)
{
    transform_case made = draw(self);
    size_t coset = random_between(0, (2U << made.log_blowup) + 1);
    size_t rows = made.given.rows << made.log_blowup;
    note("coset %zu", coset);
    weft_view extension = weft_buffer(self->graph, "extension", rows, made.given.columns);
    weft_extend_coset(self->graph, made.domain, extension, trial_elements(self, made.given), coset);
    matrix coefficients =
        interpolated(&self->in, made.given, row_point(&self->in, coset * made.given.rows));
    expect_elements(self, "extension", extension, evaluated(&self->in, coefficients, rows, 1));
}

static uint32_t largest_of(const uint32_t *words, size_t count)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = words[i] > largest ? words[i] : largest;
    }
    return largest;
}

static void examine_largest(const trial *self, weft_tile found)
{
    const matrix *words = self->context;
    REQUIRE(largest_of(found.words, found.rows) ==
                largest_of(words->words, words->rows * words->columns),
            "the largest word is wrong");
}

static weft_source source_of(trial *self, matrix canonical)
{
    weft_layout layout = {.column_major = random_one_in(2)};
    layout.montgomery = random_one_in(2);
    note("column-major %d, Montgomery %d", layout.column_major, layout.montgomery);
    matrix *words = keep(1, sizeof *words);
    *words = layout.montgomery ? matrix_montgomery(&self->in, canonical) : canonical;
    *words = layout.column_major ? matrix_transposed(*words) : *words;
    weft_source source =
        weft_source_open(self->graph, "source", canonical.rows, canonical.columns, layout);
    trial_bind(self, source.input, words->words);
    self->context = words;
    return source;
}

static void expect_loaded(trial *self, weft_loaded loaded, matrix values)
{
    expect_elements(self, "values", loaded.values, values);
    self->examined = weft_output(self->graph, loaded.largest);
    self->examine = examine_largest;
}

void try_load(trial *self)
{
    matrix given = draw(self).given;
    expect_loaded(self, weft_load(self->graph, self->in.field, source_of(self, given)),
                  matrix_reversed(given));
}

void try_extend_source(trial *self)
{
    transform_case made = draw(self);
    weft_loaded loaded = weft_extend_source(self->graph, made.domain, source_of(self, made.given),
                                            made.log_blowup, made.shift);
    expect_loaded(self, loaded, extension_of(self, made, matrix_reversed(made.given)));
}
