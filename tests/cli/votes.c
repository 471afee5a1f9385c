/* The vote commands. The Go tests run `votes commit` on chains that CometBFT makes. */
#include <unistd.h>

#include "tests/cli/harness.h"

#define TALLY "weft votes tally --validators validators.csv "
#define CHECK "weft votes check --validators validators.csv "

CLI_SUITE(cli_votes);

static void write_round(void)
{
    cli_expect(cli_run("weft example votes --count 20 -o ."), 0, "20 rows");
}

Test(cli_votes, tally_certify_and_check)
{
    cli_expect(cli_run("weft example votes --log-rows 4 --context 0a0b -o ."), 0, "16 rows");
    cli_expect(cli_run(TALLY "votes.csv --context 0x0A0B --certificate qc"), 0, "16 counted");
    cli_expect(cli_run(CHECK "qc --context 0a0b --json"), 0, "\"quorum\": true");
    cli_expect(cli_run(CHECK "qc"), 1, "without a context");
    cli_expect(cli_run(CHECK "qc --context 0a0b --at-least 95%%"), 1, "is needed");
    cli_expect(cli_run(CHECK "votes.csv"), 2, "votes.csv: this is not a quorum certificate");
    cli_expect(cli_run(TALLY "votes.csv --certificate none"), 1, "no quorum");
    cr_assert_neq(access("none", F_OK), 0);
    cli_expect(cli_run(TALLY "votes.csv --context 0a0b --at-least 0.01"), 1, "2 blocks conflict");
    cli_expect(cli_run(TALLY "votes.csv --certificate validators.csv"), 2, "is an input");
    cli_expect(cli_run(TALLY "votes.csv --dry-run --dot graph.dot"), 0, "plan ");
    cli_expect(cli_run("cat graph.dot"), 0, "digraph");
}

Test(cli_votes, each_vote_gets_its_verdict)
{
    write_round();
    cli_run("(cat votes.csv; sed -n 2p votes.csv; sed -n '3s/,1,/,0,/p; 4s/^..../0000/p' "
            "votes.csv) >v");
    cli_expect(cli_run(TALLY "v"), 0,
               "line 22: duplicate\n            line 23: bad signature\n"
               "            line 24: unknown voter");
    cli_expect(cli_run(TALLY "v --json"), 0,
               "\"counted\": 20, \"duplicates\": 1, \"unknown\": 1, \"invalid\": 1");
}

Test(cli_votes, files_as_people_save_them)
{
    static const char *const changes[] = {
        "sed 's/$/\\r/; s/,/;/g; 1s/^/\\xef\\xbb\\xbf/'",
        "sed 's/,/\\t/g; G'",
        "sed 1d",
        "sed '1s/^/Round 7, as exported\\n\\n/; s/[a-z]/\\U&/g; s/_/ /'",
        "sed -E 's/[0-9a-f]{64,}/ \"0x&\" /g; $s/$/\\n,,,/'",
        "sed -E 's/^([^,]*),(.*)/\\2,note,\\1/'",
        "sed '1h; 10G; 12i# a comment'",
        "sed -e '3i#a comment' -e '4i# one, two, three, four' -e '5{p; s/^/# /}'",
        "sed '1s/$/,note/; 2s/$/,\"a note of\\n# two lines\"/'",
    };
    write_round();
    cli_expect(cli_run(TALLY "votes.csv >clean"), 0, "");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        cli_expect(cli_run("%s votes.csv >v && %s validators.csv >w && "
                           "weft votes tally --validators w v | cmp - clean",
                           changes[i], changes[i]),
                   0, "");
    }
}

Test(cli_votes, bad_input_is_named)
{
    static const char *const cases[][3] = {
        {"3s/,[0-9]*$/,1.23457E+09/", "", "w:3: weight `1.23457E+09`"},
        {"3s/,[0-9]*$/,18446744073709551616/", "", "below 2^64"},
        {"3s/,[0-9]*$/,-1/", "", "w:3: weight `-1`"},
        {"3s/,[0-9]*$/,1,000/", "", "w:3: the extra cell `000`"},
        {"3s/,[0-9]*$/,1.000/", "", "w:3: weight `1.000`"},
        {"3s/,[0-9]*$//", "", "w:3: the row has no weight"},
        {"3p", "", "w:4: duplicate ID: line 3 has it"},
        {"2,$d", "", "w: the validator set is empty"},
        {"2,$s/,[0-9]*$/,0/", "", "total weight is zero"},
        {"1s/weight/stake/", "", "w:1: the header lacks weight"},
        {"3s|^[^,]*|#N/A|", "", "w:3: the line starts with #"},
        {"1s/^/name,/; 2,$s/^/#1 Staking,/", "", "w:2: the line starts with #"},
        {"", "4s/^[^,]*/#REF!/", "v:4: the line starts with #"},
        {"", "5s/.$//", "v:5: signature"},
        {"", "2s/,1,/,2,/", "v:2: preference `2`"},
    };
    write_round();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cli_expect(cli_run("sed '%s' validators.csv >w; sed '%s' votes.csv >v; "
                           "weft votes tally --validators w v",
                           cases[i][0], cases[i][1]),
                   2, cases[i][2]);
    }
    cli_expect(cli_run(TALLY "votes.csv --more-than 67"), 2, "no threshold");
    cli_expect(cli_run(TALLY "votes.csv --at-least 0,67"), 2, "--at-least takes a share");
    cli_expect(cli_run(TALLY "votes.csv --at-least 1 --more-than 0"), 2, "not both");
    cli_expect(cli_run(TALLY "votes.csv --context ''"), 2, "--context takes");
    cli_expect(cli_run("weft votes tally votes.csv"), 2, "--validators is missing");
}

#define COMMIT "weft votes commit --validators v1 --validators v2 "

/* Celestia's replies for heights 10000 and 10020. */
static void copy_mainnet(void)
{
    if (access(WEFT_COMMIT_DATA, R_OK) != 0) {
        cr_skip_test("there are no mainnet commits in " WEFT_COMMIT_DATA);
    }
    cli_expect(
        cli_run("d='%s'/celestia-100; cp \"$d\"00-commit.json c1; cp \"$d\"20-commit.json c2; "
                "cp \"$d\"00-validators.json v1; cp \"$d\"20-validators.json v2; chmod u+w ??",
                WEFT_COMMIT_DATA),
        0, "");
}

Test(cli_votes, mainnet_commits)
{
    copy_mainnet();
    cli_expect(cli_run(COMMIT "c1 c2 --chain-id celestia"), 0, "signed by 281420797 of 281420797");
    cli_expect(cli_run("cat c1 c2 >both; " COMMIT "both --json"), 0, "\"height\": 10020");
    cli_expect(cli_run(COMMIT "c1 --chain-id mocha"), 1, "--chain-id");
    cli_expect(cli_run(COMMIT "c2 --trusted c1"), 1, "expired");
    cli_expect(cli_run(COMMIT "c2 --trusted c1 --now 2023-11-02T00:00:00+00:00 --json"), 0,
               "\"anchored\": true");
    const char *hash = "1fe23cd2aed526ffc9ef957562f0219de062a3d58c02e0b9d6089f12db54c789";
    cli_expect(cli_run(COMMIT "c1 --validators-hash %s --json", hash), 0, "\"anchored\": true");
    cli_expect(cli_run(COMMIT "c2 --validators-hash %s", hash), 1, "--validators-hash");
}

Test(cli_votes, changed_mainnet_commits)
{
    static const char *const fields[] = {"block",
                                         "app",
                                         "height",
                                         "total",
                                         "hash",
                                         "last_commit_hash",
                                         "data_hash",
                                         "validators_hash",
                                         "next_validators_hash",
                                         "consensus_hash",
                                         "app_hash",
                                         "last_results_hash",
                                         "evidence_hash",
                                         "proposer_address",
                                         "chain_id",
                                         "round",
                                         "validator_address",
                                         "signature"};
    copy_mainnet();
    for (int which = 1; which <= 2; which++) {
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
            cli_expect(cli_run("sed -E '0,/(\"%s\": \"?)./s//\\14/' c%d >c; "
                               "cmp -s c c%d && sed -Ei '0,/(\"%s\": \"?)./s//\\15/' c; " COMMIT
                               "c",
                               fields[i], which, which, fields[i]),
                       1, "invalid");
        }
        cli_expect(cli_run("sed '0,/2023/s//2024/' c%d >c; " COMMIT "c", which), 1,
                   "header's hash");
        cli_expect(cli_run("sed '0,/power\": \"3/s//power\": \"4/' v%d >v; "
                           "weft votes commit --validators v c%d",
                           which, which),
                   1, "validators_hash");
    }
    cli_expect(cli_run("sed -i '0,/Ed25519/s//Secp256k1/' v1; " COMMIT "c1"), 2, "PubKeySecp256k1");
}
