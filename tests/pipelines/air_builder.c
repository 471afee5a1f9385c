/* The builder, against the parser and against plain arithmetic. */
#include <stdlib.h>

#include "tests/pipelines/air_support.h"

#define STEPS 40

/* An expression with the value and the degree that it should have. */
typedef struct modelled {
    weft_expr expression;
    uint64_t value;
    unsigned degree;
    bool is_constant;
} modelled;

static modelled random_operation(weft_air_builder *builder, FILE *text, const modelled *earlier,
                                 unsigned count, unsigned *seed)
{
    unsigned left_index = (unsigned)rand_r(seed) % count;
    unsigned right_index = (unsigned)rand_r(seed) % count;
    modelled left = earlier[left_index];
    modelled right = earlier[right_index];
    char symbol = "+-*"[rand_r(seed) % (left.degree + right.degree > 100 ? 2 : 3)];
    fprintf(text, "let e%u = e%u %c e%u\n", count, left_index, symbol, right_index);

    modelled result = {.degree = left.degree > right.degree ? left.degree : right.degree,
                       .is_constant = left.is_constant && right.is_constant};
    if (symbol == '+') {
        result.expression = weft_air_add(builder, right.expression, left.expression);
        result.value = left.value + right.value;
    } else if (symbol == '-') {
        result.expression = weft_air_sub(builder, left.expression, right.expression);
        result.value = left.value + BABYBEAR_MODULUS - right.value;
    } else {
        bool vanishes = (left.is_constant && !left.value) || (right.is_constant && !right.value);
        result.expression = weft_air_mul(builder, right.expression, left.expression);
        result.value = left.value * right.value;
        result.degree = vanishes ? 0 : left.degree + right.degree;
        result.is_constant |= vanishes;
    }
    result.value %= BABYBEAR_MODULUS;
    return result;
}

static void expect_tidy(const weft_circuit *circuit)
{
    bool used[2 * STEPS] = {false};
    used[circuit->constraints[0]] = true;
    for (size_t index = circuit->node_count; index-- > 0;) {
        weft_node node = circuit->nodes[index];
        cr_assert(used[index]);
        if (node.operation >= WEFT_NODE_ADD) {
            cr_assert(node.left < index && node.right < index);
            used[node.left] = used[node.right] = true;
        }
        for (size_t other = 0; other < index; other++) {
            cr_assert(memcmp(&node, &circuit->nodes[other], sizeof node) != 0);
        }
    }
}

static void check_random_air(unsigned seed)
{
    uint32_t cells[4];
    for (size_t index = 0; index < 4; index++) {
        cells[index] = (uint32_t)rand_r(&seed) % BABYBEAR_MODULUS;
    }
    char source[4096];
    FILE *text = fmemopen(source, sizeof source, "w");
    cr_assert(text);
    fputs("field babybear\ncolumns e0 e1\npublic result\n"
          "let e2 = e1'\nlet e3 = 0\nlet e4 = 1\nlet e5 = -7\n",
          text);
    weft_air_builder *builder = weft_air_begin(WEFT_BABYBEAR);
    weft_expr result = weft_air_public(builder, "result");
    modelled steps[STEPS];
    steps[0] = (modelled){weft_air_column(builder, "a"), cells[0], 1, false};
    steps[1] = (modelled){weft_air_column(builder, "b"), cells[1], 1, false};
    steps[2] = (modelled){weft_air_next(builder, steps[1].expression), cells[3], 1, false};
    const uint32_t constants[] = {0, 1, BABYBEAR_MODULUS - 7};
    for (unsigned index = 0; index < 3; index++) {
        steps[3 + index] =
            (modelled){weft_air_constant(builder, constants[index]), constants[index], 0, true};
    }
    for (unsigned count = 6; count < STEPS; count++) {
        steps[count] = random_operation(builder, text, steps, count, &seed);
    }
    modelled last = steps[STEPS - 1];
    weft_air_assert(builder, WEFT_FIRST, last.expression, result);
    fprintf(text, "first: e%d = result", STEPS - 1);
    cr_assert_eq(fclose(text), 0);

    weft_air *built;
    cr_assert_eq(weft_air_finish(&built, builder, NULL), WEFT_OK);
    weft_air *parsed = parsed_air(source);
    cr_assert(same_digest(built, parsed), "%s", source);
    cr_assert_eq(first_table(built)->degree, last.degree + 1, "%s", source);
    expect_tidy(first_circuit(built));

    weft_trace trace = {.values = cells, .rows = 2, .columns = 2};
    uint32_t claimed = (uint32_t)last.value;
    cr_assert_eq(explain_row(built, &trace, &claimed, 0, NULL), WEFT_OK, "%s", source);
    claimed = (claimed + 1) % BABYBEAR_MODULUS;
    cr_assert_eq(explain_row(built, &trace, &claimed, 0, NULL), WEFT_REJECTED);
    weft_air_destroy(built);
    weft_air_destroy(parsed);
}

Test(air_builder, random_expressions_keep_their_value_and_degree)
{
    for (unsigned seed = 1; seed <= 300; seed++) {
        check_random_air(seed);
    }
}

/* Goes on building after a mistake, which must be the one that is reported. */
static void expect_unfinished(weft_air_builder *builder, weft_status status, const char *message)
{
    weft_expr column = weft_air_column(builder, "a");
    weft_air_assert(builder, WEFT_LAST, weft_air_pow(builder, weft_air_next(builder, column), 3),
                    weft_air_neg(builder, weft_air_public(builder, "x")));
    weft_air_set_witness_public(builder);
    weft_air_open_next_row(builder);
    weft_air_set_rows(builder, 3);
    weft_air_set_degree(builder, 1000);
    weft_air *air;
    weft_error error;
    expect_failure(weft_air_finish(&air, builder, &error), &error, status, message);
    cr_expect_null(air);
}

Test(air_builder, the_first_mistake_sticks)
{
    expect_unfinished(NULL, WEFT_EXHAUSTED, "out of memory");
    expect_unfinished(weft_air_begin(WEFT_FIELD_COUNT), WEFT_INVALID, "unknown field");

    weft_air_builder *builder = weft_air_begin(WEFT_KOALABEAR);
    weft_air_constant(builder, 2130706433);
    expect_unfinished(builder, WEFT_INVALID, "not below the modulus 2130706433");

    builder = weft_air_begin(WEFT_BABYBEAR);
    weft_air_neg(builder, (weft_expr){99});
    expect_unfinished(builder, WEFT_INVALID, "not from this builder");

    builder = weft_air_begin(WEFT_BABYBEAR);
    weft_air_column(builder, NULL);
    expect_unfinished(builder, WEFT_INVALID, "has no name");

    builder = weft_air_begin(WEFT_BABYBEAR);
    weft_air_selector(builder, (weft_selector)9);
    expect_unfinished(builder, WEFT_INVALID, "unknown selector");

    builder = weft_air_begin(WEFT_BABYBEAR);
    weft_air_set_degree(builder, WEFT_AIR_MAX_DEGREE + 1);
    expect_unfinished(builder, WEFT_INVALID, "degree 258 is above the limit");
}
