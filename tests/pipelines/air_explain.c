/* What an AIR says of heights, traces and public values that do not suit it. */
#include "tests/pipelines/air_support.h"

static const char fibonacci[] = "field babybear\ncolumns a b\npublic z\nlet sum = a + b\n"
                                "transition: a' = b\n"
                                "transition: b' = sum # the step\n"
                                "last: b = z\n";

Test(air_explain, names_the_line_row_and_values_in_every_layout)
{
    weft_air *air = parsed_air(fibonacci);
    const uint32_t rows[4][2] = {{0, 1}, {1, 1}, {1, 9}, {9, 10}};
    const uint32_t result = 11;
    for (unsigned variant = 0; variant < 4; variant++) {
        uint32_t values[8];
        weft_trace trace = {values, 4, 2, {variant & 1, variant & 2}};
        for (size_t index = 0; index < 8; index++) {
            uint32_t value = variant & 1 ? rows[index % 4][index / 4] : rows[index / 2][index % 2];
            values[index] = variant & 2 ? weft_to_montgomery(WEFT_BABYBEAR, value) : value;
        }
        weft_error error;
        cr_expect_eq(explain_row(air, &trace, &result, 0, &error), WEFT_OK);
        cr_expect_eq(explain_row(air, &trace, &result, 2, &error), WEFT_OK);
        cr_assert_eq(explain_row(air, &trace, &result, 1, &error), WEFT_REJECTED);
        cr_expect_str_eq(error.message,
                         "t.air:6: constraint 1 `transition: b' = sum` fails on row 1: the left "
                         "side is 9 and the right side 2, with a = 1, b = 1, b' = 9");
        expect_failure(explain_row(air, &trace, &result, 3, &error), &error, WEFT_REJECTED,
                       "t.air:7: constraint 2 `last: b = z` fails on row 3: the left side is 10 "
                       "and the right side 11, with b = 10, z = 11");

        cr_expect_eq(weft_table_explain_range(
                         &(table_values){weft_air_table(air, 0), .trace = &trace}, &error),
                     WEFT_OK);
        values[5] = BABYBEAR_MODULUS;
        expect_failure(weft_table_explain_range(
                           &(table_values){weft_air_table(air, 0), .trace = &trace}, &error),
                       &error, WEFT_INVALID, variant & 1 ? "row 1, column b" : "row 2, column b");
    }
    weft_air_destroy(air);
}

/* With two rows g = -1, so Z / (X - 1) = X + 1, Z / (X - 1/g) = X - 1 and X - 1/g = X + 1. */
Test(air_explain, selectors_are_not_normalised)
{
    weft_air *air = parsed_air("field babybear\ncolumns a b c\nevery: a = is_first\n"
                               "every: b = is_last\nevery: c = is_transition\nevery: a + a' = 2");
    uint32_t values[] = {2, 0, 2, 0, BABYBEAR_MODULUS - 2, 0};
    weft_trace trace = {.values = values, .rows = 2, .columns = 3};
    cr_expect_eq(explain_row(air, &trace, NULL, 0, NULL), WEFT_OK);
    cr_expect_eq(explain_row(air, &trace, NULL, 1, NULL), WEFT_OK);
    values[0] = 1;
    weft_error error;
    expect_failure(explain_row(air, &trace, NULL, 0, &error), &error, WEFT_REJECTED,
                   "with a = 1, is_first = 2");
    weft_air_destroy(air);
}

Test(air_explain, a_wide_constraint_shows_its_first_values)
{
    weft_air_builder *builder = weft_air_begin(WEFT_BABYBEAR);
    weft_expr sum = {0};
    for (size_t column = 0; column < 100; column++) {
        sum = weft_air_add(builder, sum, weft_air_column(builder, "s"));
    }
    weft_air_assert(builder, WEFT_EVERY, sum, (weft_expr){0});
    weft_air *air;
    cr_assert_eq(weft_air_finish(&air, builder, NULL), WEFT_OK);
    const uint32_t values[100] = {7};
    weft_trace trace = {.values = values, .rows = 1, .columns = 100};
    weft_error error;
    expect_failure(
        explain_row(air, &trace, NULL, 0, &error), &error, WEFT_REJECTED,
        "constraint 0 fails on row 0: the left side is 7 and the right side 0, with s = 7");
    cr_expect(strstr(error.message, "s = 0 and 76 more"), "%s", error.message);
    weft_air_destroy(air);
}

Test(air_explain, shapes_and_public_values)
{
    weft_air *air = parsed_air(fibonacci);
    weft_error error;
    uint32_t values[2] = {BABYBEAR_MODULUS - 1, BABYBEAR_MODULUS};
    cr_expect_eq(try_height(NULL, air, 1U << 27, NULL), WEFT_OK);
    expect_failure(try_height(NULL, air, 1U << 28, &error), &error, WEFT_INVALID, "2^27");
    expect_failure(try_height(NULL, air, 0, &error), &error, WEFT_INVALID, "power of two");
    weft_trace trace = {.values = values, .rows = 2, .columns = 1};
    expect_failure(weft_air_accept_witness(air, &(weft_witness){&trace, .trace_count = 1}, &error),
                   &error, WEFT_INVALID, "has 1 column, but the AIR has 2");
    trace = (weft_trace){.rows = 1, .columns = 2};
    expect_failure(weft_air_accept_witness(air, &(weft_witness){&trace, .trace_count = 1}, &error),
                   &error, WEFT_INVALID, "no values");

    cr_expect_eq(weft_air_accept_public(air, values, 1, NULL), WEFT_OK);
    expect_failure(weft_air_accept_public(air, values, 2, &error), &error, WEFT_INVALID, "given 2");
    expect_failure(weft_air_accept_public(air, NULL, 1, &error), &error, WEFT_INVALID, "given 0");
    expect_failure(weft_air_accept_public(air, values + 1, 1, &error), &error, WEFT_INVALID,
                   "z is 2013265921");
    weft_air_destroy(air);

    air = parsed_air(THREE_COLUMNS "rows 8");
    cr_expect_eq(try_height(NULL, air, 8, NULL), WEFT_OK);
    expect_failure(try_height(NULL, air, 16, &error), &error, WEFT_INVALID, "pins it to 8");
    weft_air_destroy(air);
}

Test(air_explain, a_quotient_that_overflows_is_refused)
{
#define TWICE PUBLIC_COLUMNS "transition: is_transition*a*b = c\n"
    weft_air *air = parsed_air(TWICE);
    weft_error error;
    expect_failure(try_height(NULL, air, 8, &error), &error, WEFT_INVALID, "`degree 3`");
    weft_air_destroy(air);
    air = parsed_air(TWICE "degree 3");
    cr_expect_eq(try_height(NULL, air, 8, NULL), WEFT_OK);
    weft_air_destroy(air);
    air = parsed_air(PUBLIC_COLUMNS "transition: is_transition*a = b*c");
    cr_expect_eq(try_height(NULL, air, 8, NULL), WEFT_OK);
    weft_air_destroy(air);
}
