/* The blocks of weft/fri.h. */
#include "weft/fri.h"

#include "tests/support/reference/polynomial.h"
#include "tests/tasks/properties/properties.h"

/* The reference inverts slowly, so the rows are multiples of a few numbers. */
void try_invert(trial *self)
{
    ring in = ring_of(self->in.field, random_one_in(3) ? 1 : self->in.degree);
    matrix few = matrix_random(&in, 16, in.degree);
    number inverses_of_few[16];
    for (size_t i = 0; i < few.rows; i++) {
        inverses_of_few[i] = number_invert(&in, number_at(few, i));
    }
    matrix factors = matrix_random(&in, random_size(13), 1);
    matrix given = matrix_zero(factors.rows, in.degree);
    matrix inverses = matrix_zero(factors.rows, in.degree);
    note("%zu x %zu", given.rows, given.columns);
    for (size_t row = 0; row < given.rows; row++) {
        size_t i = random_between(0, few.rows - 1);
        uint32_t factor = factors.words[row];
        number_put(given, row, number_multiply(&in, number_at(few, i), number_of(factor)));
        number_put(inverses, row,
                   number_multiply(&in, inverses_of_few[i], number_of(mod_invert(&in, factor))));
    }
    expect_elements(self, "inverses",
                    weft_invert(self->graph, in.field, trial_elements(self, given)), inverses);
}

void try_powers(trial *self)
{
    const ring *in = &self->in;
    matrix base = matrix_random(in, 1, in->degree);
    matrix powers = matrix_zero(random_size(13), in->degree);
    note("%zu powers", powers.rows);
    number power = number_of(1);
    for (size_t row = 0; row < powers.rows; row++) {
        number_put(powers, row, power);
        power = number_multiply(in, power, number_at(base, 0));
    }
    expect_elements(self, "powers",
                    weft_powers(self->graph, in->field, trial_elements(self, base), powers.rows),
                    powers);
}

void try_fold(trial *self)
{
    const ring *in = &self->in;
    unsigned log_arity = random_between(1, WEFT_MAX_LOG_FOLD);
    unsigned log_rows = random_between(log_arity, 14);
    note("2^%u rows, arity 2^%u", log_rows, log_arity);
    matrix values = matrix_random(in, (size_t)1 << log_rows, in->degree);
    matrix beta = matrix_random(in, 1, in->degree);
    weft_view given = trial_elements(self, values);
    weft_view result = weft_fold(self->graph, weft_domain_open(self->graph, in->field, log_rows),
                                 given, trial_elements(self, beta), log_arity);
    matrix coefficients = folded(in, interpolated(in, values, 1), number_at(beta, 0), log_arity);
    expect_elements(self, "folded values", result,
                    evaluated(in, coefficients, coefficients.rows, 1));
}

void try_roll_in(trial *self)
{
    const ring *in = &self->in;
    unsigned log_arity = random_between(1, WEFT_MAX_LOG_FOLD);
    matrix before = matrix_random(in, random_size(12), in->degree);
    matrix values = matrix_random(in, before.rows, in->degree);
    matrix beta = matrix_random(in, 1, in->degree);
    note("%zu rows, arity 2^%u", values.rows, log_arity);
    number weight = number_at(beta, 0);
    for (unsigned i = 0; i < log_arity; i++) {
        weight = number_multiply(in, weight, weight);
    }
    matrix after = matrix_zero(values.rows, in->degree);
    for (size_t row = 0; row < values.rows; row++) {
        number_put(after, row,
                   number_horner(in, weight, number_at(values, row), number_at(before, row)));
    }
    weft_view sums = weft_buffer(self->graph, "folded", values.rows, in->degree);
    weft_copy(self->graph, sums, trial_elements(self, before));
    weft_view added = trial_elements(self, values);
    weft_roll_in(self->graph, in->field, sums, added, trial_elements(self, beta), log_arity);
    expect_elements(self, "sums", sums, after);
}

typedef struct opening_sums {
    matrix claims, reduced;
    size_t count;
    number alpha, weight;
} opening_sums;

/* Horner's rule passes through the coefficients of (p(X) - p(z)) / (X - z). */
static void open_columns(const ring *in, opening_sums *sums, matrix coefficients, number z)
{
    for (size_t column = 0; column < coefficients.columns; column++) {
        number value = {{0}};
        for (size_t i = coefficients.rows; i--;) {
            number_put(sums->reduced, i,
                       number_horner(in, value, sums->weight, number_at(sums->reduced, i)));
            value = number_horner(in, value, z, number_of(*cell(coefficients, i, column)));
        }
        number_put(sums->claims, sums->count++, value);
        sums->weight = number_multiply(in, sums->weight, sums->alpha);
    }
}

/* More than two kernels take. */
#define MANY_MATRICES 70

void try_open(trial *self)
{
    const ring *in = &self->in;
    unsigned log_rows = random_between(0, 14);
    unsigned log_blowup = random_between(0, log_rows > 11 ? 1 : 3);
    size_t rows = (size_t)1 << log_rows;
    size_t count =
        log_rows < 8 && random_one_in(5) ? random_between(30, MANY_MATRICES) : random_size(1);
    unsigned log_step = log_rows && random_one_in(3);
    matrix zeta = matrix_uniform(in, 1, in->degree);
    matrix alpha = matrix_random(in, 1, in->degree);
    opening_sums sums = {matrix_zero(count * WEFT_MAX_POINTS * 513, in->degree),
                         matrix_zero(rows, in->degree), 0, number_at(alpha, 0), number_of(1)};
    note("2^%u rows, blowup 2^%u", log_rows, log_blowup);
    weft_opened_matrix opened[MANY_MATRICES];
    for (size_t m = 0; m < count; m++) {
        matrix values = matrix_random(in, rows,
                                      random_size(count > 8      ? 2
                                                  : log_rows > 5 ? 14 - log_rows
                                                                 : 9));
        opened[m].values = trial_elements(self, values);
        opened[m].points = random_between(1, WEFT_MAX_POINTS);
        note("%zu columns at %u points", values.columns, opened[m].points);
        matrix coefficients = interpolated(in, values, in->generator);
        number z = number_at(zeta, 0);
        for (unsigned point = 0; point < opened[m].points; point++) {
            open_columns(in, &sums, coefficients, z);
            z = number_multiply(in, z, number_of(mod_root(in, rows >> log_step)));
        }
    }
    weft_domain *domain = weft_domain_open(self->graph, in->field, log_rows + log_blowup);
    const weft_opening *opening =
        weft_open(self->graph, domain, opened, count, trial_elements(self, zeta), log_step);
    expect_elements(
        self, "codeword",
        weft_opening_reduce(self->graph, opening, trial_elements(self, alpha), log_blowup),
        evaluated(in, sums.reduced, rows << log_blowup, in->generator));
    expect_elements(self, "claims", weft_opening_claims(opening),
                    matrix_rows(sums.claims, 0, sums.count));
}
