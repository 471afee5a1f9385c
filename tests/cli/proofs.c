/* prove and verify, as a user runs them. */
#include <jansson.h>
#include <unistd.h>

#include "tests/cli/harness.h"

CLI_SUITE(cli_proofs);

#define PROVE "weft prove f.air f.npy --public @f.public"
#define VERIFY "weft verify f.air proof --public @f.public"

Test(cli_proofs, every_hash_and_what_is_printed)
{
    static const char *const hashes[][2] = {{"blake3", "blake3 trees"},
                                            {"poseidon2", "poseidon2-24 trees"},
                                            {"poseidon2-16", "poseidon2-16 trees"}};
    cli_write_fibonacci(8);
    for (size_t index = 0; index < sizeof hashes / sizeof *hashes; index++) {
        const cli_outcome *outcome = cli_run(PROVE " --hash %s -o proof", hashes[index][0]);
        cli_expect(outcome, 0, "bits proven");
        cli_expect(outcome, 0, "quotient");
        outcome = cli_run(VERIFY);
        cli_expect(outcome, 0, hashes[index][1]);
        cli_expect(outcome, 0, "256 rows");
    }
}

Test(cli_proofs, parameters_reach_the_proof)
{
    cli_write_fibonacci(8);
    cli_expect(cli_run(PROVE " -o proof --security 0 --hash poseidon2 --transcript poseidon2-16 "
                             "--extension-degree 5 --log-blowup 2 --max-log-arity 1 "
                             "--log-final-length 3 --cap-height 4 --queries 10 --ood-grinding 6 "
                             "--batch-grinding 7 --commit-grinding 8 --query-grinding 9"),
               0, "wrote");
    cli_expect(cli_run(VERIFY " --security 20 --json"), 0,
               "{\"hash\": \"poseidon2-24\", \"transcript\": \"poseidon2-16\", "
               "\"extension_degree\": 5, \"log_blowup\": 2, \"max_log_arity\": 1, "
               "\"log_final_length\": 3, \"cap_height\": 4, \"queries\": 10, \"ood_grinding\": 6, "
               "\"batch_grinding\": 7, \"commit_grinding\": 8, \"query_grinding\": 9, "
               "\"lookup_grinding\": 0, \"random_codewords\": 0, \"salts\": 0}");
    cli_expect(cli_run(VERIFY), 1, "bits");
    cli_expect(cli_run(VERIFY " --security 20 --queries 11"), 1, "proof is rejected");
    cli_expect(cli_run(PROVE " -o proof --security 500"), 2, "bits");
}

Test(cli_proofs, verify_holds_the_proof_to_the_claim)
{
    cli_write_fibonacci(3);
    cli_expect(cli_run(PROVE " -o proof"), 0, "wrote");
    cli_expect(cli_run(VERIFY " --rows 8"), 0, "accepted");
    cli_expect(cli_run(VERIFY " --rows 16"), 1, "proof is rejected");
    cli_expect(cli_run("weft verify f.air proof --public 0,1,22"), 1, "proof is rejected");
    cli_expect(cli_run("weft verify f.air proof"), 2, "takes 3 public values");
    cli_expect(cli_run("weft verify f.air f.npy --public 0,1,21"), 2, "f.npy: ");
    cli_expect(cli_run("weft verify f.air /dev/null --public 0,1,21"), 2, "/dev/null: ");
    cli_expect(cli_run("head -c 500 proof >cut; weft verify f.air cut --public 0,1,21"), 2,
               "cut: ");

    cli_expect(cli_run("sed -i 's/a + b/b+a/; s/sum/total/' f.air; " VERIFY), 0, "accepted");
    cli_expect(cli_run("sed -i 's/b+a/b-a/' f.air; " VERIFY), 1, "proof is rejected");
}

Test(cli_proofs, a_bad_trace_or_a_secret_witness_gives_no_proof)
{
    cli_write_fibonacci(2);
    cli_write_text("bad.csv", "a,b\n0,1\n1,1\n1,9\n9,10\n");
    cli_expect(cli_run("weft prove f.air bad.csv --public 0,1,10 -o proof"), 1,
               "f.air:11: constraint 3 `transition: b' = sum` fails on row 1: the left side is 9 "
               "and the right side 2, with a = 1, b = 1, b' = 9");
    cli_expect(cli_run("sed -i /witness/d f.air; " PROVE " -o proof"), 2, "witness public");
    cr_expect(access("proof", F_OK) != 0);
}

Test(cli_proofs, bytes_do_not_depend_on_the_machine)
{
    cli_write_fibonacci(14);
    cli_expect(cli_run(PROVE " -o one --cpus 1 --isa portable && " PROVE " -o all && cmp one all"),
               0, "1 CPU (portable)");
}

Test(cli_proofs, plans_can_be_seen_without_running)
{
    cli_write_fibonacci(12);
    cli_expect(cli_run("weft prove f.air f.npy --dry-run --memory 1K -o proof"), 0,
               "over the budget");
    cli_expect(cli_run(PROVE " --memory 1K -o proof"), 3, "budget");
    cr_expect(access("proof", F_OK) != 0);
    cli_expect(cli_run("weft check f.air f.npy --public 0,0,0 --dry-run --dot dot && cat dot"), 0,
               "digraph");
    cli_expect(cli_run(PROVE " -o proof --dot graph --timeline events && head -n 1 graph"), 0,
               "digraph");
    json_t *timeline = json_load_file("events", 0, NULL);
    const char *kind = "";
    double duration = -1;
    json_unpack(timeline, "{s:[{s:s, s:f}]}", "traceEvents", "ph", &kind, "dur", &duration);
    cr_expect(strcmp(kind, "X") == 0 && duration >= 0);
    json_decref(timeline);
}

Test(cli_proofs, degenerate_airs_prove)
{
    static const char *const cases[][2] = {
        {"", "1\n2\n"},
        {"every: 0 = 0", "1\n2\n"},
        {"every: a = 0", "0\n0\n"},
        {"open next\ndegree 9\nfirst: a = 1", "1\n2\n"},
        {"every: a' = a\ntransition: 1 = 0", "5\n"},
        {"every: a = is_first + 3*is_last + 5*is_transition", "12\n-6\n"},
        {"degree 3\ntransition: is_transition*a*a' = 0", "0\n0\n1\n0\n"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        cli_write_text("body", cases[index][0]);
        cli_write_text("t.csv", cases[index][1]);
        cli_expect(
            cli_run("printf 'field babybear\\nwitness public\\ncolumns a\\n' | cat - body >t.air; "
                    "weft check t.air t.csv && weft prove t.air t.csv --security 0 -o proof"),
            0, "wrote");
    }
}
