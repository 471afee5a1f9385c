/* Trace files. The AIR ties every cell to a public value, so passing means read exactly. */
#include <stdlib.h>

#include "tests/cli/harness.h"

CLI_SUITE(cli_traces);

static const cli_outcome *check_cells(const char *path, const int64_t cells[6])
{
    cli_write_text("t.air", "field babybear\ncolumns a s[2]\npublic x[6]\nrows 2\n"
                            "first: a = x[0]\nfirst: s[0] = x[1]\nfirst: s[1] = x[2]\n"
                            "last: a = x[3]\nlast: s[0] = x[4]\nlast: s[1] = x[5]\n");
    char values[256];
    size_t length = 0;
    for (size_t index = 0; index < 6; index++) {
        length += (size_t)snprintf(values + length, sizeof values - length, "%lld ",
                                   (long long)cells[index]);
    }
    return cli_run("cat %s | weft check t.air %s --public '%s'",
                   strcmp(path, "/dev/stdin") ? "/dev/null" : "t.npy", path, values);
}

static const int64_t small_cells[6] = {1, 2, 3, 4, -5, 6};

typedef struct npy_form {
    const char *type; /* such as "<u4" */
    const char *shape;
    bool fortran_order;
    bool version_2;
    size_t misalignment;
} npy_form;

static void write_npy(npy_form form, const int64_t cells[6])
{
    char dictionary[128];
    snprintf(dictionary, sizeof dictionary, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }",
             form.type, form.fortran_order ? "True" : "False", form.shape ? form.shape : "(2, 3)");
    char bytes[256] = "\x93NUMPY";
    size_t start = form.version_2 ? 12 : 10;
    size_t size = 128 + form.misalignment;
    bytes[6] = (char)(1 + form.version_2);
    bytes[8] = (char)(size - start);
    snprintf(bytes + start, sizeof bytes - start, "%-*s\n", (int)(size - start - 1), dictionary);
    size_t item_size = (size_t)(form.type[2] - '0');
    for (size_t index = 0; index < 6; index++) {
        uint64_t cell = (uint64_t)cells[form.fortran_order ? index % 2 * 3 + index / 2 : index];
        for (size_t byte = 0; byte < item_size; byte++) {
            bytes[size++] = (char)(cell >> 8 * (form.type[0] == '>' ? item_size - 1 - byte : byte));
        }
    }
    cli_write("t.npy", bytes, size);
}

Test(cli_traces, npy_of_every_integer_type_and_order)
{
    static const char *const types[] = {"|b1", "|u1", "|i1", "<u2", ">u2", "<i2", ">i2", "<u4",
                                        ">u4", "<i4", ">i4", "<u8", ">u8", "<i8", ">i8"};
    unsigned seed = 1;
    for (size_t index = 0; index < 3 * sizeof types / sizeof *types; index++) {
        const char *type = types[index / 3];
        size_t variant = index % 3;
        bool is_signed = type[1] == 'i';
        int64_t limit = type[2] >= '4' ? 2013265921 : 1 << (8 * (type[2] - '0') - is_signed);
        limit = type[1] == 'b' ? 2 : limit;
        int64_t cells[6] = {limit - 1};
        for (size_t cell = 1; cell < 6; cell++) {
            cells[cell] = rand_r(&seed) % limit * (is_signed && variant && cell % 2 ? -1 : 1);
        }
        write_npy((npy_form){type, NULL, variant == 1, variant == 2, variant == 2}, cells);
        cli_expect(check_cells("t.npy", cells), 0, "ok");
    }
}

Test(cli_traces, npy_through_a_pipe)
{
    write_npy((npy_form){.type = "<i4"}, small_cells);
    cli_expect(check_cells("/dev/stdin", small_cells), 0, "ok");
}

Test(cli_traces, npy_values_are_never_reduced)
{
    static const struct {
        npy_form form;
        int64_t value;
        const char *message;
    } cases[] = {
        {{.type = "<u4"}, 2013265921, "t.npy: row 1, column s[0]"},
        {{.type = "<i4", .fortran_order = true}, 2013265921, "t.npy: row 1, column s[0]"},
        {{.type = "<i4"}, -2013265921, "row 1, column s[0]: -2013265921 is outside babybear"},
        {{.type = "<u8", .fortran_order = true}, 4294967296, "row 1, column s[0]: 4294967296 is"},
        {{.type = "<u8"}, -1, "18446744073709551615 is outside"},
        {{.type = ">i8"}, INT64_MIN, "-9223372036854775808 is outside"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        write_npy(cases[index].form, (const int64_t[6]){[4] = cases[index].value});
        cli_expect(check_cells("t.npy", (const int64_t[6]){0}), 2, cases[index].message);
    }
}

Test(cli_traces, malformed_npy)
{
    static const char *const cases[][3] = {
        {"<f8", "(2, 3)", "its type `<f8` is not an integer one"},
        {"<u4", "(3, 2)", "it has 2 columns, but the AIR has 3; is it transposed?"},
        {"<u4", "(6,)", "it has 1 column,"},
        {"<u4", "(2, 3, 1)", "its shape is (2, 3, 1)"},
        {"<u4", "()", "its shape is ()"},
        {"<u4", "(1, 3)", "promises 1 rows of 12 bytes, but 24 bytes follow"},
        {"<u4", "(4611686018427387906, 3)", "but 24 bytes follow"},
        {"<u4", "None", "header is malformed"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        write_npy((npy_form){.type = cases[index][0], .shape = cases[index][1]}, small_cells);
        cli_expect(check_cells("t.npy", small_cells), 2, cases[index][2]);
    }
    write_npy((npy_form){.type = "<i4"}, small_cells);
    size_t size;
    char *whole = cli_read("t.npy", &size);
    for (size_t cut = 1; cut < size; cut += 10) {
        cli_write("t.npy", whole, cut);
        cli_expect(check_cells("t.npy", small_cells), 2, "t.npy");
    }
    free(whole);
}

Test(cli_traces, csv_as_people_save_it)
{
    static const char *const texts[] = {
        "1,2,3\n4,-5,6",
        "s[1],a,s[0]\n3,1,2\n6,4,2013265916\n",
        "\xef\xbb\xbf\"a\",\"s[0]\",\"s[1]\"\r\n\"1\",\"2\",\"3\"\r\n\"4\",\"-5\",\"6\"\r\n",
        ";;\na;s[0];s[1];\n1;2;3;\n;;;\n4;-5;6;\n\n",
        "a\ts[0]\ts[1]\r1\t2\t3\r4\t-5\t6\r",
        " 1 , +2, 0x3\n\n4.0,-5.00,006\n",
        "1.000000000000000000e+00,0.2E+01,3\n4,2.013265916e+09,6\n",
        ",a,s[0],s[1]\n0,1,2,3\n1,4,-5,6\n",
        "# s[0],a,s[1]\n2,1,3\n-5,4,6\n",
    };
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        cli_write_text("t.csv", texts[index]);
        cli_expect(check_cells("t.csv", small_cells), 0, "ok");
    }
}

Test(cli_traces, malformed_csv)
{
    static const char *const cases[][2] = {
        {"", "t.csv has 0 rows"},
        {"1,2,3\n1,2,3\n1,2,3\n", "t.csv has 3 rows, but the height must be a power of two"},
        {"1,2,3\n", "pins it to 2 rows"},
        {"1,2,3\r\n\r\n4,,6\r\n", "t.csv:3: the row has 2 of the AIR's 3 columns, and lacks s[0]"},
        {"1,2,3\n4,5,6,7\n", "t.csv:2: cell 4 holds `7`"},
        {"a,s[0]\n", "t.csv:1: the header has 2 of the AIR's 3 columns, and lacks s[1]"},
        {"a,s[0],a\n", "the header names `a` twice"},
        {"a,,,,,s[0],s[1]\n", "cells without a name"},
        {"My trace\na,s[0],s[1]\n", "`My trace` is neither a number nor a column"},
        {"1,2,3\n4,5,2013265921\n", "t.csv:2: column s[1]: 2013265921 is outside babybear"},
        {"1,2,18446744073709551617\n", "is outside babybear"},
        {"1,2,2.01E+09\n", "`2.01E+09` is not a plain integer"},
        {"1,2,1.25e+01\n", "`1.25e+01` is not a plain integer"},
        {"1,2,1.5\n", "`1.5` is not a plain integer"},
        {"1;2;1.000\n", "`1.000` is not a plain integer"},
        {"1;2;1,5\n", "`1,5` is not a plain integer"},
        {"1,2,-\n", "`-` is not a plain integer"},
        {"1,2,3\n4,5,\"6", "t.csv:2: a quote is misplaced"},
        {"PK\x03\x04", "zip archive"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        cli_write_text("t.csv", cases[index][0]);
        cli_expect(check_cells("t.csv", small_cells), 2, cases[index][1]);
    }
    cli_write("t.csv", u"\ufeff1,2,3", 12);
    cli_expect(check_cells("t.csv", small_cells), 2, "nor a CSV in UTF-8");
}
