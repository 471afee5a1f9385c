/* Options, help, JSON and output files. */
#include <jansson.h>
#include <unistd.h>

#include "tests/cli/harness.h"
#include "weft/status.h"

CLI_SUITE(cli_usage);

#define PROVE "weft prove f.air f.npy --public @f.public"

Test(cli_usage, help_and_version)
{
    cli_expect(cli_run("weft --help"), 0, "weft verify AIR PROOF");
    cli_expect(cli_run("weft prove --help"), 0, "--log-blowup N");
    cli_expect(cli_run("weft help example"), 0, "--log-rows N");
    cli_expect(cli_run("weft --version"), 0, "weft " WEFT_VERSION "\n");
}

Test(cli_usage, mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"", "no command"},
        {"proof", "`proof` is not a command"},
        {"check f.air", "too few arguments; usage: weft check AIR TRACE"},
        {"check f.air f.npy f.npy --public @f.public", "too many arguments"},
        {"prove f.air f.npy", "-o is missing"},
        {"prove f.air f.npy -o", "-o needs a value"},
        {"check --colour", "unknown option --colour"},
        {"check --json=1", "--json takes no value"},
        {"verify --cpus 1", "verify does not take --cpus"},
        {"check --public 1 --public 2", "--public is given twice"},
        {"prove --hash sha256", "blake3, keccak, poseidon2"},
        {"prove --queries -1", "--queries takes a whole number"},
        {"prove --cpus 4294967297", "--cpus takes a whole number"},
        {"prove --memory 12X", "--memory takes a size"},
        {"prove --memory nan", "--memory takes a size"},
        {"prove --isa sse", "not `sse`"},
        {"verify --rows 0", "power of two"},
        {"check a b --dry-run --timeline t", "--dry-run makes none"},
        {"example sha -o .", "there is no example `sha`"},
        {"example keccak --log-rows 24 --field koalabear -o .", "at most 2^23 rows"},
        {"check absent.air f.npy", "cannot read absent.air: No such file"},
        {"check . f.npy", "cannot read .: Is a directory"},
        {"check f.npy f.air", "f.npy:1:1: unexpected byte 0x93"},
        {"check f.air f.npy", "f.air takes 3 public values (x, y, z); pass --public"},
        {"check f.air f.npy --public 0,1,2,3", "but --public gives 4"},
        {"check f.air f.npy --public 0,,1", "a value is missing"},
        {"check f.air f.npy --public 0,1,2013265921", "2013265921 is outside babybear"},
        {"check f.air f.npy --public f.public", "@FILE reads a file"},
        {"check f.air f.npy --public @f.air", "f.air:1: `#` is not a plain integer"},
    };
    cli_write_fibonacci(3);
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        cli_expect(cli_run("weft %s", cases[index][0]), 2, cases[index][1]);
    }
}

Test(cli_usage, public_values_in_every_spelling)
{
    cli_write_fibonacci(3);
    cli_write_text("lines", "\xef\xbb\xbf-0\r\n0x1 ,\r\n-2013265900\r\n");
    cli_expect(cli_run("weft check --public=@lines -- f.air f.npy"), 0, "ok");
    cli_expect(cli_run("weft check f.air --public '0, 1, 21' f.npy"), 0, "ok");
    cli_expect(cli_run("weft check f.air f.npy --public 0,1,22"), 1, "b = 21, z = 22");
}

Test(cli_usage, json_is_one_object_also_after_a_failure)
{
    const cli_outcome *outcome = cli_run("weft check --colour --json");
    cli_expect(outcome, 2, "--colour");
    cr_expect_str_eq(outcome->output, "{\"ok\": false, \"status\": 2, \"error\": \"unknown option "
                                      "--colour; see `weft check --help`\"}\n");
    outcome = cli_run("weft verify '\xff\"' proof --json");
    cr_expect(strstr(outcome->output, "\"accepted\": false") &&
                  strstr(outcome->output, "cannot read ?\\\":"),
              "%s", outcome->output);

    cli_write_fibonacci(3);
    static const char *const commands[][2] = {
        {"weft example fibonacci --log-rows 2 -o a/b", "\"trace\": \"a/b/fibonacci.npy\""},
        {"weft check f.air f.npy --public @f.public", "\"rows\": 8, \"columns\": 2"},
        {PROVE " -o proof", "\"security\": {\"conjectured\": 1"},
        {"weft verify f.air proof --public @f.public", "\"accepted\": true"},
        {"weft doctor --cpus 1 --memory 1.5GiB", "\"memory_bytes\": 1610612736"},
    };
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        outcome = cli_run("%s --json", commands[index][0]);
        cli_expect(outcome, 0, commands[index][1]);
        json_t *answer = json_loads(outcome->output, 0, NULL);
        cr_expect(json_is_true(json_object_get(answer, "ok")), "%s", outcome->output);
        json_decref(answer);
    }
}

Test(cli_usage, inputs_are_never_overwritten)
{
    cli_write_fibonacci(3);
    cr_assert(symlink("f.npy", "soft") == 0 && link("f.air", "hard") == 0);
    cli_expect(cli_run(PROVE " -o soft"), 2, "soft is an input");
    cli_expect(cli_run(PROVE " -o proof --dot hard"), 2, "hard is an input");
    cli_expect(cli_run(PROVE " -o proof --timeline ./f.public"), 2, "is an input");
    cli_expect(cli_run(PROVE " -o proof --dot ./proof"), 2, "two outputs");
    cli_expect(cli_run(PROVE " -o absent/proof"), 2, "cannot write absent/proof: No such file");
    cli_expect(cli_run(PROVE " -o ."), 2, "Is a directory");
    cr_expect(access("proof", F_OK) != 0);
}

Test(cli_usage, outputs_are_whole_or_absent)
{
    cli_write_fibonacci(8);
    cli_expect(cli_run("mkdir out; echo old >out/proof; ulimit -f 4; " PROVE " -o out/proof"), 3,
               "cannot write out/proof: File too large");
    cli_expect(cli_run("ulimit -f 4; weft example fibonacci -o out"), 3, "out/fibonacci.npy");
    cr_expect_str_eq(cli_run("ls -A out; cat out/proof")->output, "proof\nold\n");
    cli_expect(cli_run("weft --version >/dev/full"), 3, "standard output");
}

Test(cli_usage, outputs_go_through_links_and_pipes)
{
    cli_write_fibonacci(3);
    cli_expect(cli_run("touch real; ln -s real link; " PROVE " -o link && test -L link"), 0,
               "wrote");
    cli_expect(cli_run(PROVE " -o /dev/fd/3 3>&1 >/dev/null | cmp - real"), 0, "");
}
