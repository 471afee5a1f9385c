#include "cli/examples/example.h"

static size_t count_columns(weft_field field)
{
    (void)field;
    return 2;
}

static void write_constraints(const example_writer *writer)
{
    write_air(writer, "columns a b\n"
                      "public x y z\n"
                      "\n"
                      "let sum = a + b\n"
                      "first: a = x\n"
                      "first: b = y\n"
                      "transition: a' = b\n"
                      "transition: b' = sum\n"
                      "last: b = z\n");
}

static void write_rows(const example_writer *writer)
{
    uint32_t modulus = weft_field_describe(writer->field)->modulus;
    uint32_t pair[2] = {0, 1};
    write_public(writer, pair, 2, false);
    for (size_t row = 1; write_row(writer, pair) && row < writer->rows; row++) {
        uint32_t sum = (pair[0] + pair[1]) % modulus;
        pair[0] = pair[1];
        pair[1] = sum;
    }
    write_public(writer, &pair[1], 1, true);
}

const example fibonacci_example = {
    .name = "fibonacci",
    .comment = "# The last row holds the n-th Fibonacci number.\n",
    .default_log_rows = 16,
    .columns = count_columns,
    .write_air = write_constraints,
    .write_trace = write_rows,
};
