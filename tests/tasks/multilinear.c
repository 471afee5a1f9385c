/* Bad arguments of the multilinear blocks, and a sum that is too long for one tally. */
#include <criterion/criterion.h>

#include "tests/support/misuse.h"
#include "weft/gkr.h"
#include "weft/ntt.h"

#define M31 WEFT_M31
#define EXPECT_INVALID(call, part) ((void)(call), expect_refused(WEFT_INVALID, part))

static const weft_view none;

static weft_view table(size_t rows, size_t columns)
{
    return weft_input(misused, "given", rows, columns);
}

Test(multilinear, bad_tables_and_points, .init = misuse_set_up, .fini = misuse_tear_down)
{
    EXPECT_INVALID(weft_fix_variables(misused, M31, table(8, 4), none), "no coordinates");
    EXPECT_INVALID(weft_fix_variables(misused, M31, table(8, 5), table(1, 5)), "degree 4");
    EXPECT_INVALID(weft_fix_variables(misused, 7, table(8, 4), table(1, 4)), "unknown field");
    EXPECT_INVALID(weft_fix_variables(misused, M31, table(6, 4), table(1, 4)), "power of two");
    EXPECT_INVALID(weft_fix_variables(misused, M31, table(8, 2), table(1, 4)), "extension");
    EXPECT_INVALID(weft_fix_variables(misused, M31, table(8, 1), table(4, 4)), "more coordinates");
    EXPECT_INVALID(weft_evaluate(misused, M31, table(8, 1), table(2, 4)), "each variable");
    EXPECT_INVALID(weft_eq(misused, M31, none, none), "a point or a scale");
    EXPECT_INVALID(weft_eq(misused, M31, table(64, 4), none), "at most 30");
    EXPECT_INVALID(weft_eq(misused, M31, table(3, 4), table(2, 4)), "the scale");
    EXPECT_INVALID(weft_add_eq(misused, M31, table(4, 4), table(3, 4), none), "each variable");
    EXPECT_INVALID(weft_add_eq(misused, M31, table(8, 4), table(3, 5), none), "another extension");
    EXPECT_INVALID(weft_domain_open(misused, M31, 1), "only for tables");
    EXPECT_INVALID(weft_mix(misused, table(8, 1), none), "mix");
}

static void prove_one(weft_field field, weft_layer layer)
{
    weft_gkr(misused, field, &layer, 1,
             (weft_challenger){.blake2s = weft_blake2s_open(misused, none)});
}

Test(multilinear, bad_layers, .init = misuse_set_up, .fini = misuse_tear_down)
{
    const weft_layer_kind generic = WEFT_LOGUP_GENERIC, singles = WEFT_LOGUP_SINGLES;
    EXPECT_INVALID(weft_next_layer(misused, M31, (weft_layer){9, none, table(2, 4)}), "kind");
    EXPECT_INVALID(prove_one(M31, (weft_layer){singles, none, table(1, 4)}), "from 2 to");
    EXPECT_INVALID(prove_one(M31, (weft_layer){singles, table(2, 1), table(2, 4)}), "numerators");
    EXPECT_INVALID(prove_one(M31, (weft_layer){generic, table(2, 1), table(2, 4)}), "numerators");
    EXPECT_INVALID(prove_one(M31, (weft_layer){generic, table(4, 4), table(2, 4)}), "numerators");
    EXPECT_INVALID(prove_one(WEFT_BABYBEAR, (weft_layer){singles, none, table(2, 4)}), "channel");
    EXPECT_INVALID(weft_gkr(misused, M31, NULL, 0, (weft_challenger){0}), "from 1 to");
    weft_layer layers[] = {{singles, none, table(2, 4)}, {singles, none, table(2, 5)}};
    EXPECT_INVALID(weft_gkr(misused, WEFT_BABYBEAR, layers, 2, (weft_challenger){0}),
                   "one extension");
}

static void sum_two(size_t rows, size_t other_rows, weft_product product, weft_view challenge)
{
    weft_sum sum = {M31, 4, 2, 1, {table(rows, 1), table(other_rows, 4)}, .products = {product}};
    weft_round_sums(misused, &sum, challenge);
}

Test(multilinear, bad_sums, .init = misuse_set_up, .fini = misuse_tear_down)
{
    const weft_product both = {2, {0, 1}};
    EXPECT_INVALID(sum_two(4, 8, both, none), "one power of two");
    EXPECT_INVALID(sum_two(1, 1, both, none), "no variable is left");
    EXPECT_INVALID(sum_two(2, 2, both, table(1, 4)), "no variable is left");
    EXPECT_INVALID(sum_two(4, 4, both, table(2, 4)), "the challenge");
    EXPECT_INVALID(sum_two(4, 4, (weft_product){5, {0}}, none), "1 to 4 factors");
    EXPECT_INVALID(sum_two(4, 4, (weft_product){1, {2}}, none), "not one of the tables");
    EXPECT_INVALID(weft_round_sums(misused, &(weft_sum){M31, 4, .table_count = 9}, none), "1 to 8");
}

/* Every coefficient is -1, so the products are as large as they get, and all the same. */
static void try_long_sum(trial *self)
{
    const size_t rows = (size_t)1 << 18;
    const ring *in = &self->in;
    matrix largest = matrix_zero(rows, in->degree);
    for (size_t i = 0; i < rows * in->degree; i++) {
        largest.words[i] = in->modulus - 1;
    }
    weft_sum sum = {
        in->field, in->degree, 1, 1, {trial_words(self, largest)}, .products = {{2, {0}}}};
    number x = {{0}};
    for (size_t k = 0; k < in->degree; k++) {
        x.c[k] = canonical_of(in, in->modulus - 1);
    }
    matrix expected = matrix_zero(2, in->degree);
    number_put(expected, 0, number_multiply(in, number_multiply(in, x, x), number_of(rows / 2)));
    weft_round_begin(self->graph);
    expect_elements(self, "sums", weft_round_sums(self->graph, &sum, none), expected);
    weft_round_end(self->graph);
}

Test(multilinear, a_sum_beyond_a_tallys_capacity)
{
    run_trials(try_long_sum, (weft_machine){.isa = WEFT_ISA_PORTABLE}, 0, 4, execute_in_order,
               NULL);
}
