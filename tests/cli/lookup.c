/* weft lookup. */
#include "tests/cli/harness.h"

CLI_SUITE(cli_lookup);

/* Of the rows (2, 4), (1, 1), (2, 4). It changes only with the format's version. */
#define COMMITMENT "f432a4edab0820482b9b205ea6e895a1a0f5d0976f9fe71cb0627a4ed91b7c31"

static void write_squares(void)
{
    cli_write_text("table.csv", "x,square\n1,1\n2,4\n3,9\n-1,1\n5,25\n");
    cli_write_text("values.csv", "2,4\n1,1\n2,4\n");
}

Test(cli_lookup, commits_proves_and_verifies)
{
    write_squares();
    cli_expect(cli_run("weft lookup commit values.csv"), 0, "commitment " COMMITMENT "\n");
    cli_expect(cli_run("weft lookup prove table.csv values.csv -o proof --json"), 0,
               "\"commitment\": \"" COMMITMENT "\"");
    cli_expect(cli_run("weft lookup verify table.csv proof --commitment " COMMITMENT), 0,
               "accepted: the table has every one of the committed rows (3)");
    cli_expect(cli_run("weft lookup verify table.csv proof --commitment %064d", 7), 1,
               "another commitment");
    cli_expect(cli_run("weft lookup verify values.csv proof --commitment " COMMITMENT), 1,
               "another table");
    cli_expect(
        cli_run("weft lookup verify table.csv proof --security 110 --commitment " COMMITMENT), 1,
        "110 are required");
    cli_expect(
        cli_run("weft lookup verify table.csv proof --field koalabear --commitment " COMMITMENT), 1,
        "is over babybear");
    cli_expect(cli_run("weft lookup verify table.csv values.csv --commitment " COMMITMENT), 2,
               "not a lookup proof");
    cli_expect(cli_run("weft lookup verify table.csv proof"), 2, "--commitment is missing");
    cli_expect(cli_run("weft lookup verify table.csv proof --commitment 12ab"), 2,
               "64 hexadecimal");
}

Test(cli_lookup, takes_a_field_a_hash_and_a_level)
{
    write_squares();
    cli_expect(cli_run("weft lookup prove table.csv values.csv -o proof --field koalabear --hash "
                       "poseidon2 --security 120 >/dev/null && weft lookup verify table.csv proof "
                       "--field koalabear --security 120 --commitment 0X$(weft lookup commit "
                       "values.csv --field koalabear --hash poseidon2 | sed -n 's/^commitment //p' "
                       "| tr a-f A-F)"),
               0, "accepted");
    cli_expect(cli_run("weft lookup prove table.csv values.csv -o proof --security 200"), 2,
               "allows at most 128");
    cli_expect(cli_run("weft lookup prove table.csv values.csv --dry-run"), 0, "estimate");
}

Test(cli_lookup, needs_little_stack)
{
    write_squares();
    cli_expect(cli_run("ulimit -s 700 && weft lookup prove table.csv values.csv -o proof --cpus 1"),
               0, COMMITMENT);
}

Test(cli_lookup, names_the_row_that_the_table_lacks)
{
    write_squares();
    cli_write_text("values.csv", "x,square\n2,4\n-1,1\n3,4\n");
    const cli_outcome *outcome = cli_run("weft lookup prove table.csv values.csv -o proof --json");
    cli_expect(outcome, 1, "values.csv: row 2 (counted from 0) is not in the table: 3, 4");
    cr_assert(strstr(outcome->output, "\"missing_row\": 2"));
    cr_assert_neq(cli_run("test -e proof")->status, 0);
}

Test(cli_lookup, reads_files_as_people_save_them)
{
    const char *const spellings[] = {
        "\xef\xbb\xbfX;Square\r\n2;4\r\n\r\n1;1\r\n2;4",
        "My values, as of today\n\nx\tsquare\n2\t4\n1\t1\n2\t4\n",
        "Values\nx,square\n\"2\",\"4\"\n1, 1\n0x2,4.0\n,\n",
        ",x,square\n0,2,4\n1,1,1\n2,2,4\n",
        "Column 1,Column 2\n2,4\n1,1\n2,4\n",
        "\u04471,_2\n2,4\n1,1\n2,4\n",
        "# x|square\n2|4\n1|1\n2|4\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        cli_write_text("values.csv", spellings[i]);
        cli_expect(cli_run("weft lookup commit values.csv"), 0, COMMITMENT);
    }
    static const char array[] =
        "\x93NUMPY\1\0\66\0{'descr':'|u1','fortran_order':True,'shape':(3,2)}   \n"
        "\2\1\2\4\1\4";
    cli_write("values.npy", array, sizeof array - 1);
    cli_expect(cli_run("weft lookup commit values.npy"), 0, COMMITMENT);
}

Test(cli_lookup, tells_scripts_which_row_it_took_for_the_header)
{
    cli_write_text("table.csv", "1\n2\n");
    cli_write_text("values.csv", "# Day 1\n2\n");
    const cli_outcome *outcome = cli_run("weft lookup prove table.csv values.csv -o proof --json");
    cli_expect(outcome, 0, "\"Day 1\"");
    cr_assert(strstr(outcome->output, "\"table_header\": null"));
}

Test(cli_lookup, refuses_files_that_are_ambiguous)
{
    const char *const cases[][2] = {
        {"", "no rows of numbers"},
        {"x,square\n", "no rows of numbers"},
        {"oops,4\n1,1\n", "values.csv:1: it has both words and numbers"},
        {"x,square\nlost,lost\n1,1\n", "values.csv:2: `lost` is not a number"},
        {"NaN\n1\n", "values.csv:1: column 0: `NaN` is not a plain integer"},
        {"#DIV/0!\n1\n", "values.csv:1: column 0: `#DIV/0!` is not"},
        {"(72)\n1\n", "values.csv:1: column 0: `(72)` is not"},
        {"\u221272\n1\n", "values.csv:1: column 0: `???72` is not"},
        {"\uff0d\uff17\n1\n", "values.csv:1: column 0: `??????` is not"},
        {"$2,$4\n1,1\n", "values.csv:1: column 0: `$2` is not"},
        {"Byte value\n.5\n1\n", "values.csv:2: column Byte value: `.5` is not"},
        {"TRUE\n1\n", "values.csv:1: column 0: `TRUE` is not"},
        {"about -72\n1\n", "values.csv:1: it has both words and a number"},
        {"the x,square\nlost,lost\n1,1\n", "values.csv:2: `lost` is not a number"},
        {",x,square\n0,2,4\n1,,\n2,1,1\n", "values.csv:3: the row has 0 of the file's 2"},
        {"x\n1,234\n", "values.csv:1: it is taken for the header"},
        {"2,4\n1\n", "values.csv:2: the row has 1 of the file's 2 columns"},
        {"2,4\n1,1,1\n", "values.csv:2: cell 3"},
        {"x,y\n2,4\n1,2013265921\n", "values.csv:3: column y: 2013265921 is outside babybear"},
        {"2\n1\n", "values.csv has 1 column, but table.csv has 2"},
        {"Square,x\n4,2\n", "`Square` is column 1 of values.csv, but column 2 of table.csv"},
    };
    write_squares();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cli_write_text("values.csv", cases[i][0]);
        cli_expect(cli_run("weft lookup prove table.csv values.csv -o proof"), 2, cases[i][1]);
    }
}
