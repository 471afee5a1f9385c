/* Several tables, lookups and hiding. */
#include "tests/cli/harness.h"

CLI_SUITE(cli_tables);

/* The AIR is in a folder of its own, with the file that it names. */
static void write_range_check(const char *counts)
{
    char text[256];
    snprintf(text, sizeof text,
             "table main\ncolumns v\nsend range (v)\n\n"
             "table bytes\npreprocessed t from \"bytes.csv\"\nperiodic odd = 0 1\n%s\n",
             counts);
    cli_expect(cli_run("mkdir airs && seq 0 255 >airs/bytes.csv && "
                       "(seq 0 255; seq 0 255) >main.csv && seq 256 | sed 's/.*/2/' >counts.csv"),
               0, "");
    cli_write_text("airs/r.air", text);
}

Test(cli_tables, a_proof_hides_unless_the_air_says_otherwise)
{
    write_range_check("columns m\nprovide range (t) * m");
    cli_expect(cli_run("weft check airs/r.air main.csv counts.csv"), 0, "");
    cli_expect(cli_run("weft prove airs/r.air main.csv counts.csv -o a --json"), 0,
               "\"hiding\": true");
    cli_expect(cli_run("weft prove airs/r.air main.csv counts.csv -o b && ! cmp -s a b"), 0, "");
    cli_expect(cli_run("weft verify airs/r.air a --rows 512,256"), 0, "");
    cli_expect(cli_run("weft verify airs/r.air a --rows 256,256"), 1, "512");
    cli_expect(cli_run("weft verify airs/r.air a --rows 512"), 2, "--rows");

    cli_expect(cli_run("sed -i '1i witness public' airs/r.air && weft verify airs/r.air a"), 1, "");
    cli_expect(cli_run("weft prove airs/r.air main.csv counts.csv -o a --json"), 0,
               "\"hiding\": false");
    cli_expect(cli_run("weft prove airs/r.air main.csv counts.csv -o b && cmp a b"), 0, "");
}

Test(cli_tables, a_proof_is_bound_to_the_preprocessed_file)
{
    write_range_check("provide range (t) * auto");
    cli_expect(cli_run("weft prove airs/r.air main.csv -o a && weft verify airs/r.air a"), 0, "");
    cli_expect(cli_run("weft prove airs/r.air main.csv -o airs/bytes.csv"), 2, "bytes.csv");
    cli_expect(cli_run("seq 1 256 >airs/bytes.csv && weft verify airs/r.air a"), 1, "");
    cli_expect(cli_run("rm airs/bytes.csv && weft verify airs/r.air a"), 2, "bytes.csv");
}

Test(cli_tables, mistakes_are_named)
{
    write_range_check("columns m\nprovide range (t) * m");
    cli_expect(cli_run("weft check airs/r.air main.csv"), 2, "too few arguments");
    cli_expect(cli_run("sed -i '300s/.*/256/' main.csv && "
                       "weft prove airs/r.air main.csv counts.csv -o a"),
               1, "bus range is unbalanced");
    cli_expect(cli_run("weft check airs/r.air main.csv counts.csv"), 1, "bus range is unbalanced");
    cli_expect(cli_run("seq 8 >main.csv && weft prove airs/r.air main.csv counts.csv -o a"), 2,
               "table main: 8 rows are too few to hide");
    cli_expect(cli_run("test ! -e a"), 0, "");
}

Test(cli_tables, the_proven_level_can_be_asked_for)
{
    write_range_check("provide range (t) * auto");
    cli_expect(cli_run("weft prove airs/r.air main.csv -o a --security 60"), 0, "");
    cli_expect(cli_run("weft verify airs/r.air a --security 60 --proven"), 1, "proven");
    cli_expect(cli_run("weft prove airs/r.air main.csv -o a --security 60 --proven"), 0, "");
    cli_expect(cli_run("weft verify airs/r.air a --security 60 --proven"), 0, "");
}

Test(cli_tables, the_vm_example_is_proved_with_and_without_hiding)
{
    cli_expect(cli_run("weft example vm --log-rows 9 --field koalabear -o ."), 0, "");
    cli_expect(cli_run("weft check vm.air vm.*.npy --public @vm.public"), 0, "");
    for (int hiding = 0; hiding < 2; hiding++) {
        cli_expect(cli_run("weft prove vm.air vm.*.npy --public @vm.public -o a && "
                           "weft verify vm.air a --public @vm.public --json && "
                           "sed -i '/^witness public/d' vm.air"),
                   0, hiding ? "\"hiding\": true" : "\"hiding\": false");
    }
}
