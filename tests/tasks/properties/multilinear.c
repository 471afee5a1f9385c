/* The blocks of weft/multilinear.h, sumcheck.h, blake2s.h and gkr.h. */
#include <string.h>

#include "tests/support/reference/multilinear.h"
#include "tests/tasks/properties/properties.h"

/* The trials do not know M31, so it takes over some of their cases. */
static const ring *any_ring(trial *self)
{
    if (random_one_in(3)) {
        self->in = ring_of(WEFT_M31, 4);
        note("M31");
    }
    return &self->in;
}

/* Seldom more than 8. */
static unsigned random_variables(unsigned least, unsigned most)
{
    unsigned variables = random_between(least, random_one_in(6) ? most : 8);
    note("%u variables", variables);
    return variables;
}

static matrix random_table(const ring *in, unsigned variables)
{
    return matrix_random(in, (size_t)1 << variables, random_one_in(2) ? 1 : in->degree);
}

void try_fix_variables(trial *self)
{
    const ring *in = any_ring(self);
    unsigned variables = random_variables(1, 14);
    matrix table = random_table(in, variables);
    matrix point = matrix_random(in, variables, in->degree);
    matrix first = matrix_rows(point, 0, random_one_in(3) ? 1 : random_between(1, variables));
    weft_view given = trial_elements(self, table);
    matrix fixed = table_fix_all(in, table, first);
    expect_elements(self, "fixed",
                    weft_fix_variables(self->graph, in->field, given, trial_elements(self, first)),
                    fixed);
    expect_elements(
        self, "value", weft_evaluate(self->graph, in->field, given, trial_elements(self, point)),
        table_fix_all(in, fixed, matrix_rows(point, first.rows, variables - first.rows)));
}

void try_eq(trial *self)
{
    const ring *in = any_ring(self);
    unsigned variables = random_variables(0, 13);
    weft_view table = {0};
    matrix sum = matrix_zero((size_t)1 << variables, in->degree);
    for (unsigned terms = random_between(1, 2); terms--;) {
        matrix point = matrix_random(in, variables, in->degree);
        matrix scale = matrix_random(in, !variables || random_one_in(2), in->degree);
        matrix eq = table_eq(in, point, scale.rows ? number_at(scale, 0) : number_of(1));
        for (size_t row = 0; row < sum.rows; row++) {
            number_put(sum, row, number_add(in, number_at(sum, row), number_at(eq, row)));
        }
        weft_view views[] = {trial_elements(self, point), trial_elements(self, scale)};
        if (table.buffer) {
            weft_add_eq(self->graph, in->field, table, views[0], views[1]);
        } else {
            table = weft_eq(self->graph, in->field, views[0], views[1]);
        }
    }
    expect_elements(self, "eq", table, sum);
}

static circuit_layer any_layer(const ring *in, unsigned variables)
{
    weft_layer_kind kind = random_between(0, WEFT_LAYER_KIND_COUNT - 1);
    note("kind %d", kind);
    return layer_random(in, kind, variables);
}

static weft_layer trial_layer(trial *self, circuit_layer layer)
{
    weft_view numerators = trial_elements(self, layer.numerators);
    return (weft_layer){layer.kind, numerators, trial_elements(self, layer.values)};
}

void try_next_layer(trial *self)
{
    const ring *in = any_ring(self);
    circuit_layer layer = any_layer(in, random_variables(1, 12));
    circuit_layer expected = layer_next(in, layer);
    weft_layer next = weft_next_layer(self->graph, in->field, trial_layer(self, layer));
    REQUIRE(next.kind == expected.kind, "the next layer is of kind %d", next.kind);
    expect_elements(self, "numerators", next.numerators, expected.numerators);
    expect_elements(self, "values", next.values, expected.values);
}

static matrix state_of(weft_blake2s_channel channel)
{
    matrix words = matrix_zero(WEFT_BLAKE2S_WORDS, 1);
    memcpy(words.words, &channel, sizeof channel);
    return words;
}

void try_blake2s(trial *self)
{
    /* The first hash that this state draws has a word of 2p or more. */
    const weft_blake2s_channel redraws = {.draws = 107289826};
    weft_blake2s_channel expected = random_one_in(2) ? redraws : (weft_blake2s_channel){0};
    weft_blake2s_channel on_host = expected;
    weft_view channel = weft_blake2s_open(
        self->graph, expected.draws ? trial_words(self, state_of(expected)) : (weft_view){0});
    self->in = ring_of(WEFT_M31, 4);
    for (int step = 0; step < 6; step++) {
        size_t count = random_between(1, 5);
        matrix drawn = stwo_draw(&expected, count);
        REQUIRE(step || !on_host.draws || expected.draws > on_host.draws + (count + 1) / 2,
                "the state does not redraw");
        expect_words(self, "drawn", weft_draw(self->graph, channel, count), drawn);
        uint32_t words[4 * 5];
        weft_blake2s_draw(words, &on_host, count);
        REQUIRE(memcmp(words, drawn.words, 4 * count * sizeof *words) == 0,
                "the host draws others");
        if (random_one_in(3)) {
            continue;
        }
        count = random_between(0, 12);
        matrix mixed = matrix_random(&self->in, count, random_between(1, 4));
        stwo_mix(&expected, mixed.words, mixed.rows * mixed.columns);
        weft_blake2s_mix(&on_host, mixed.words, mixed.rows * mixed.columns);
        weft_mix(self->graph, channel, trial_words(self, mixed));
    }
    expect_words(self, "channel", channel, state_of(expected));
}

static weft_challenger open_both(trial *self, fiat_shamir *reference)
{
    *reference = (fiat_shamir){&self->in, .plonky3.choice = self->choice};
    if (self->in.field == WEFT_M31) {
        return (weft_challenger){.blake2s = weft_blake2s_open(self->graph, (weft_view){0})};
    }
    weft_transcript_config config = {self->in.field, self->choice.hash,
                                     .constants = self->choice.constants};
    return (weft_challenger){.channel = weft_channel_open(self->graph, &config, (weft_view){0})};
}

static number sum_of_products(const ring *in, const weft_sum *sum, const matrix *tables,
                              matrix coefficients)
{
    number total = {{0}};
    for (size_t row = 0; row < tables[0].rows; row++) {
        for (size_t p = 0; p < sum->product_count; p++) {
            number term = coefficients.rows ? number_at(coefficients, p) : number_of(1);
            for (unsigned f = 0; f < sum->products[p].count; f++) {
                term =
                    number_multiply(in, term, number_at(tables[sum->products[p].factors[f]], row));
            }
            total = number_add(in, total, term);
        }
    }
    return total;
}

/* Fills in the rows that a round sends. */
static void round_by_definition(matrix sent, const ring *in, const weft_sum *sum,
                                const matrix *tables, matrix coefficients)
{
    matrix values = matrix_zero(sent.rows + 1, in->degree);
    for (uint32_t x = 0; x < values.rows; x++) {
        matrix fixed[WEFT_MAX_SUM_TABLES] = {0};
        for (size_t t = 0; t < sum->table_count; t++) {
            fixed[t] = table_fix(in, tables[t], number_of(x));
        }
        number_put(values, x, sum_of_products(in, sum, fixed, coefficients));
    }
    number_put(values, 1, number_at(coefficients_of(in, values), sent.rows));
    memcpy(sent.words, values.words, sent.rows * sent.columns * sizeof *sent.words);
}

void try_sumcheck(trial *self)
{
    const ring *in = any_ring(self);
    unsigned variables = random_variables(1, 11);
    size_t most = variables < 7 ? WEFT_MAX_SUM_TABLES : 2;
    weft_sum sum = {in->field, in->degree, .table_count = random_between(1, most)};
    sum.product_count = random_between(1, most);
    matrix tables[WEFT_MAX_SUM_TABLES] = {0};
    for (size_t t = 0; t < sum.table_count; t++) {
        tables[t] = random_table(in, variables);
        sum.tables[t] = trial_elements(self, tables[t]);
    }
    size_t degree = 0;
    for (weft_product *product = sum.products; product < sum.products + sum.product_count;
         product++) {
        product->count = random_between(1, WEFT_MAX_SUM_FACTORS);
        degree = product->count > degree ? product->count : degree;
        for (unsigned f = 0; f < product->count; f++) {
            product->factors[f] = random_between(0, sum.table_count - 1);
        }
    }
    matrix coefficients = matrix_random(in, random_one_in(2) ? sum.product_count : 0, in->degree);
    sum.coefficients = trial_elements(self, coefficients);
    fiat_shamir channel;
    weft_sumcheck_views views = weft_sumcheck(self->graph, &sum, open_both(self, &channel));

    matrix proof = matrix_zero(variables * degree, in->degree);
    matrix point = matrix_zero(variables, in->degree);
    matrix values = matrix_zero(sum.table_count, in->degree);
    for (size_t round = 0; round < variables; round++) {
        matrix sent = matrix_rows(proof, round * degree, degree);
        round_by_definition(sent, in, &sum, tables, coefficients);
        if (round < 2) {
            weft_view last = round ? weft_rows(views.point, 0, 1) : (weft_view){0};
            expect_elements(self, "one round", weft_round_sums(self->graph, &sum, last), sent);
        }
        fiat_shamir_observe(&channel, sent);
        number_put(point, round, fiat_shamir_sample(&channel));
        for (size_t t = 0; t < sum.table_count; t++) {
            tables[t] = table_fix(in, tables[t], number_at(point, round));
            number_put(values, t, number_at(tables[t], 0));
        }
    }
    expect_elements(self, "values", views.values, values);
    expect_elements(self, "point", views.point, point);
    expect_elements(self, "proof", views.proof, proof);
}

void try_gkr(trial *self)
{
    enum { MOST = 4 };
    const ring *in = any_ring(self);
    circuit_layer inputs[MOST];
    weft_layer layers[MOST];
    size_t count = random_between(1, MOST);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = any_layer(in, i || !random_one_in(24) ? random_variables(1, 10) : 14);
        layers[i] = trial_layer(self, inputs[i]);
    }
    fiat_shamir channel;
    weft_gkr_views views =
        weft_gkr(self->graph, in->field, layers, count, open_both(self, &channel));
    reference_proof expected = gkr_by_definition(&channel, inputs, count, GKR_HONEST);
    expect_elements(self, "claims", views.claims, expected.claims);
    expect_elements(self, "point", views.point, expected.point);
    expect_elements(self, "proof", views.proof, expected.proof);
}
