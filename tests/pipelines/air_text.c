/* The text format: what it means, and what it says of mistakes. */
#include <stdlib.h>

#include "tests/pipelines/air_support.h"

static bool same_meaning(const char *one_text, const char *other_text)
{
    weft_air *one = parsed_air(one_text);
    weft_air *other = parsed_air(other_text);
    bool same = same_digest(one, other);
    weft_air_destroy(one);
    weft_air_destroy(other);
    return same;
}

static weft_table_info info_of(const char *text)
{
    weft_air *air = parsed_air(text);
    weft_table_info info = *first_table(air);
    weft_air_destroy(air);
    return info;
}

static void expect_refusal(const char *text, const char *message)
{
    weft_air *air;
    weft_error error;
    expect_failure(weft_air_parse(&air, text, strlen(text), "t.air", &error), &error, WEFT_INVALID,
                   message);
    cr_expect_null(air);
}

/* `before`, `count` copies of `piece`, then `after`. */
static char *repeated(const char *before, const char *piece, size_t count, const char *after)
{
    char *text = malloc(strlen(before) + count * strlen(piece) + strlen(after) + 1);
    cr_assert(text);
    char *end = stpcpy(text, before);
    while (count--) {
        end = stpcpy(end, piece);
    }
    stpcpy(end, after);
    return text;
}

Test(air_text, declares_names_in_order)
{
    weft_air *air = parsed_air("witness public\nfield koalabear\ncolumns a, s[2][3]\npublic x[2]\n"
                               "columns first\nrows 0x10\nevery: s[1][0] = x[1]");
    const weft_table_info *info = first_table(air);
    cr_expect(info->field == WEFT_KOALABEAR && weft_air_describe(air)->witness_public &&
              !info->opens_next_row);
    cr_expect(info->columns == 8 && info->public_values == 2 && info->rows == 16);
    cr_expect_str_eq(weft_table_column_name(weft_air_table(air, 0), 4), "s[1][0]");
    cr_expect_str_eq(weft_table_column_name(weft_air_table(air, 0), 7), "first");
    cr_expect_str_eq(weft_air_public_name(air, 1), "x[1]");
    cr_expect(!weft_table_column_name(weft_air_table(air, 0), 8) && !weft_air_public_name(air, 2));
    const weft_circuit *circuit = first_circuit(air);
    weft_node difference = circuit->nodes[circuit->constraints[0]];
    cr_expect(circuit->nodes[difference.left].left == 4);
    cr_expect(circuit->nodes[difference.right].left == 1);
    weft_air_destroy(air);
}

Test(air_text, spelling_does_not_change_the_digest)
{
    static const char *const pairs[][2] = {
        {"every: a*b + c*a' = x", "every: a'*c + b*a = x"},
        {"let p = a*b\nlet q = b*c\nevery: p = q", "let q = b*c\nlet dead = a'\nevery: a*b = q"},
        {"every: -a^2 = 0", "every: 0 - (a*a) = 0"},
        {"every: a - b - c = 0", "every: (a - b) = c"},
        {"every: a + b*c = --x", "every: a + (b*c) = x"},
        {"every: a*-1 = 0xFf", "every: a*2013265920 = 3*5*17"},
        {"every: a^1 + 0*b' = c^0", "every: a = 1"},
        {"first: a = x", "every: is_first*(a - x) = 0"},
        {"last: a = x", "every: (a - x)*is_last = 0"},
        {"transition: a' = b", "open next\ndegree 1\nevery: is_transition*(a' - b) = 0"},
        {"every: a + b = c", "\n\tevery :(a # caf\xc3\xa9\r\n + b)=c\r\n\r\n# end"},
    };
    for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++) {
        char *one = repeated(THREE_COLUMNS, pairs[index][0], 1, "");
        char *other = repeated("\xef\xbb\xbf" THREE_COLUMNS, pairs[index][1], 1, "");
        cr_expect(same_meaning(one, other), "%s", pairs[index][0]);
        free(one);
        free(other);
    }
    cr_expect(same_meaning(THREE_COLUMNS "every: b = x",
                           "field babybear\npublic y\ncolumns s[3]\nevery: s[1] = y"));
}

Test(air_text, meaning_changes_the_digest)
{
#define BASE THREE_COLUMNS "every: a = b\nevery: c = x\n"
    static const char *const texts[] = {
        BASE,
        BASE "witness public",
        BASE "columns d",
        BASE "public y",
        BASE "rows 8",
        BASE "degree 3",
        BASE "open next",
        BASE "every: c = x",
        BASE "every: 0 = 0",
        THREE_COLUMNS "every: c = x\nevery: a = b",
        THREE_COLUMNS "every: b = a\nevery: c = x",
        THREE_COLUMNS "every: a = b\nevery: c = 0",
        THREE_COLUMNS "every: a = b\ntransition: c = x",
        "field koalabear\ncolumns a b c\npublic x\nevery: a = b\nevery: c = x",
    };
    for (size_t one = 0; one < sizeof texts / sizeof *texts; one++) {
        for (size_t other = 0; other < one; other++) {
            cr_expect_not(same_meaning(texts[one], texts[other]), "%zu and %zu", one, other);
        }
    }
}

Test(air_text, degrees_are_plonky3s)
{
    static const struct {
        const char *text;
        unsigned degree, log_chunks;
    } cases[] = {
        {PUBLIC_COLUMNS "every: x^9 = 5", 0, 0},
        {PUBLIC_COLUMNS "transition: a' = b*c", 2, 0},
        {PUBLIC_COLUMNS "first: a = b*c", 3, 1},
        {PUBLIC_COLUMNS "last: is_first*a^2 = x", 4, 2},
        {PUBLIC_COLUMNS "every: a^5 = a^5", 5, 2},
        {PUBLIC_COLUMNS "every: (b - b)*a^5 = 0", 6, 3},
        {PUBLIC_COLUMNS "every: (2 - 2)*a^500 = b", 1, 0},
        {PUBLIC_COLUMNS "degree 9\nevery: a = b", 9, 3},
        {PUBLIC_COLUMNS "every: a^3 = b\ndegree 2", 3, 1},
        {PUBLIC_COLUMNS "every: a^257 = b", 257, 8},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        weft_air *air = parsed_air(cases[index].text);
        cr_expect_eq(first_table(air)->degree, cases[index].degree, "%s", cases[index].text);
        unsigned log_chunks;
        cr_expect_eq(try_height(&log_chunks, air, 1024, NULL), WEFT_OK);
        cr_expect_eq(log_chunks, cases[index].log_chunks, "%s", cases[index].text);
        weft_air_destroy(air);
    }
}

Test(air_text, shares_nodes_and_keeps_constraints)
{
    weft_table_info info = info_of(THREE_COLUMNS "let dead = c'*x\nevery: a*b = 0\nevery: b*a = 0");
    cr_expect(info.nodes == 3 && info.constraints == 2 && !info.opens_next_row);
    cr_expect(info_of(THREE_COLUMNS "every: a' = 0").opens_next_row);
    cr_expect(info_of(THREE_COLUMNS "open next").opens_next_row);
}

Test(air_text, all_that_a_lookup_means_is_in_the_digest)
{
    static const char *const different[] = {
        "send p (a)\nsend p (b)",
        "send p (a)\nsend q (b)",
        "send p (a)\nreceive p (b)",
        "send p (a)\nprovide p (b)",
        "send p (a)\nsend p (b) * 1 max 2",
        "send p (a)\nsend p (c)",
        "local: send (a); send (b)",
        "send p (a)\nsend p (b)\nlookup degree 5",
        "exclusive p unchecked: send (a) if 1; send (b) if 1",
        "periodic k = 1 2",
        "periodic k = 1 3",
        "preprocessed k = 1 2",
        "preprocessed k = 1 3",
    };
    enum { COUNT = sizeof different / sizeof *different };
    weft_air *airs[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        char *text = repeated(THREE_COLUMNS, different[i], 1, "");
        airs[i] = parsed_air(text);
        free(text);
        for (size_t other = 0; other < i; other++) {
            cr_expect_not(same_digest(airs[i], airs[other]), "%s", different[i]);
        }
    }
    weft_air *respelled =
        parsed_air(THREE_COLUMNS "send \"a bus\" (\na) * 1\nsend \"a bus\" (b) * 1 max 1");
    cr_expect(same_digest(respelled, airs[0]));
    weft_air_destroy(respelled);
    for (size_t i = 0; i < COUNT; i++) {
        weft_air_destroy(airs[i]);
    }
}

Test(air_text, mistakes_have_a_place_and_a_cause)
{
    static const char *const cases[][2] = {
        {"every: a = d", "t.air:4:12: `d` is not declared"},
        {"let d = d", "4:9: `d` is not declared"},
        {"let b = 1", "4:5: `b` is already declared on line 2"},
        {"columns is_last", "4:9: `is_last` is the name of a selector"},
        {"every: a +\nevery: a = b", "4:11: expected a name, a number or `(`, but the line ends"},
        {"every: a", "4:9: expected an operator or `=`, but the file ends"},
        {"every: a == b", "4:11: expected a name, a number or `(`, but found `=`"},
        {"every: a = b = c", "4:14: expected the end of the line, but found `=`"},
        {"every a = b", "4:7: expected `:`"},
        {"always: a = b", "4:1: expected a statement"},
        {"every: a = (b\nevery: a = b", "4:12: this `(` is not closed"},
        {"every: (a b) = c", "4:11: expected an operator or `)`"},
        {"every: (a\n+ b) = c\nevery: a = 2b", "6:12: `2b` is not a number"},
        {"every: a = 0x", "`0x` is not a number"},
        {"every: a = 2013265921", "4:12: 2013265921 is too large: a constant here is at most"},
        {"every: a = 18446744073709551617", "is too large"},
        {"every: a^b = 1", "4:10: expected an integer exponent"},
        {"every: a^2^3 = 1", "4:11: a power of a power"},
        {"every: a/2 = 1", "4:9: there is no division"},
        {"every: x' = 1", "4:8: only a column has a next row"},
        {"every: a'' = 1", "4:8: only a column has a next row"},
        {"every: a\xe2\x80\x99 = 1", "4:9: unexpected byte 0xe2"},
        {"first: a^257 = 1", "4:1: constraint 0 has degree 258, above the limit of 257"},
        {"every: a^4294967295 = 1", "degree 65535 or more"},
        {"columns s[4]\nevery: s[4] = 0", "5:10: 4 is too large: an index here is at most 3"},
        {"columns s[4]\nevery: s = 0", "5:8: `s` is an array that takes 1 index"},
        {"columns s[4]\nevery: s[1][1] = 0", "5:8: `s` is an array that takes 1 index"},
        {"every: a[0] = 0", "4:8: `a` is not an array"},
        {"columns s[0]", "4:11: an array may not be empty"},
        {"columns s[1][1][1][1][1]", "at most 4 dimensions"},
        {"columns", "4:8: expected a name"},
        {"field koalabear", "4:1: `field` is given twice"},
        {"witness secret", "4:9: expected `public`"},
        {"rows 12", "4:1: the height must be a power of two, but is 12"},
        {"rows 0x10000000", "babybear allows at most 2^27 rows"},
        {"degree 258", "4:8: 258 is too large"},
        {"table main", "4:1: what comes before the first table"},
        {"preprocessed t from \"t.csv\"", "4:21: this AIR is read without access to files"},
        {"preprocessed t from t.csv", "4:21: expected a path in double quotes"},
        {"preprocessed t from \"t.csv", "4:21: a string must be closed"},
        {"preprocessed t u = 1 2", "4:1: a list of values fills one column"},
        {"preprocessed t = 1 2 3", "the height must be a power of two, but is 3"},
        {"rows 4\npreprocessed t = 1 2", "5:1: the height is 2, but the AIR pins it to 4"},
        {"open preprocessed next", "there is no preprocessed row to open"},
        {"periodic k = 1 2 3", "a period must be a power of two"},
        {"periodic k = 1 2\nrows 1", "a column has a period of 2"},
        {"periodic k = 1 2\nevery: k' = 0", "5:8: only a column has a next row"},
        {"send (a)", "4:6: expected the name of a bus"},
        {"send bus a", "4:10: expected `(` and a tuple"},
        {"send bus (a b)", "4:13: expected an operator, `,` or `)`"},
        {"send bus (a)\nprovide bus (a, b)", "5:1: this tuple has 2 values, but the first"},
        {"send bus (a) * auto", "4:16: only `provide`"},
        {"provide bus (a) * b max 2", "4:21: a bound is at least 1, and `provide` has none"},
        {"send bus (a) * is_first", "4:1: a lookup may not use is_first"},
        {"local: send (a); take (b)", "4:18: expected `send`, `receive` or `provide`"},
        {"exclusive bus: send (a)", "expected `if` and a flag"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        char *text = repeated(THREE_COLUMNS, cases[index][0], 1, "");
        expect_refusal(text, cases[index][1]);
        free(text);
    }
    expect_refusal("", "t.air:1:1: the AIR has no columns");
    expect_refusal("field babybear", "the AIR has no columns");
    expect_refusal("field goldilocks", "1:7: expected `babybear` or `koalabear`");
    expect_refusal("columns a\nevery: a = 1\nfield babybear",
                   "3:1: `field` must come before `every`");
    expect_refusal("table a\ncolumns x\ntable a", "3:1: two tables are called `a`");
    expect_refusal("table a\ncolumns x\ntable b\nevery: x = 0", "4:8: `x` is not declared");
    expect_refusal("table a\ntable b\ncolumns x", "table a: the table has no columns");
    expect_refusal("provide bus (1) * auto", "without columns of its own needs `rows`");
}

Test(air_text, limits_are_errors)
{
    char *text = repeated(THREE_COLUMNS "every: a = ", "(", 100000, "b");
    expect_refusal(text, "4:1012: parentheses nest more than 1000 deep");
    free(text);
    text = repeated(THREE_COLUMNS "columns ", "n", 129, "[2]");
    expect_refusal(text, "4:9: a name may have at most 128 characters");
    free(text);
    expect_refusal(THREE_COLUMNS "columns s[1048576][1048576]", "at most 1048576 columns");
}

Test(air_text, a_sum_of_a_million_terms)
{
    char *text = repeated(THREE_COLUMNS "every: a", " + b", 1000000, " = 0");
    cr_expect_eq(info_of(text).nodes, 1000002);
    free(text);
}

/* Each text lies in a block of exactly its size, so that a sanitizer sees any read past it. */
Test(air_text, damaged_texts_parse_or_are_refused)
{
    static const char whole[] = "field babybear # c\nwitness public\ncolumns a s[2][2]\npublic x\n"
                                "rows 8\nlet t = -(a' + 0x1f)^2\nfirst: t*s[1][0]' = x - is_last\n";
    unsigned seed = 1;
    size_t accepted = 0;
    for (size_t trial = 0; trial < 3000; trial++) {
        size_t size = trial % 2 ? sizeof whole - 1 : 1 + (size_t)rand_r(&seed) % (sizeof whole - 1);
        char *text = malloc(size);
        cr_assert(text);
        memcpy(text, whole, size);
        size_t place = (size_t)rand_r(&seed) % size;
        text[place] = trial % 3 ? whole[(size_t)rand_r(&seed) % sizeof whole] : (char)rand_r(&seed);
        weft_air *air;
        weft_error error;
        weft_status status = weft_air_parse(&air, text, size, "t.air", &error);
        if (status != WEFT_OK) {
            expect_failure(status, &error, WEFT_INVALID, "t.air:");
        }
        accepted += status == WEFT_OK;
        weft_air_destroy(air);
        free(text);
    }
    cr_expect(accepted > 0 && accepted < 1500);
}
