/* What `weft bench` measures and skips on CPUs. No test depends on a figure's size. */
#include <jansson.h>

#include "tests/cli/harness.h"

CLI_SUITE(cli_bench);

Test(cli_bench, reports_the_cpu_rows_and_names_the_rest)
{
    static const struct {
        const char *name;
        int rows, columns;
    } expected[] = {{"permutations", 256, 256},
                    {"commit-poseidon2", 256, 256},
                    {"commit-blake3", 256, 256},
                    {"keccak-cpus", 32, 2633}};
    const cli_outcome *outcome = cli_run("weft bench --shrink 14 --cpus 2 --gpus 0 --json");
    cli_expect(outcome, 0, "\"emulated\": false");
    cli_expect(outcome, 0,
               "\"skipped\": [\"keccak-gpus\", \"gkr-logup\", \"fri-replayed\", \"fri-singly\", "
               "\"replay-gain\", "
               "\"keccak-both\", \"both-against-best\"]");
    json_t *answer = json_loads(outcome->output, 0, NULL);
    json_t *results = json_object_get(answer, "results");
    cr_assert(json_array_size(results) == sizeof expected / sizeof *expected);
    for (size_t index = 0; index < json_array_size(results); index++) {
        json_t *row = json_array_get(results, index);
        cr_expect_str_eq(json_string_value(json_object_get(row, "name")), expected[index].name);
        cr_expect(json_integer_value(json_object_get(row, "rows")) == expected[index].rows);
        cr_expect(json_integer_value(json_object_get(row, "columns")) == expected[index].columns);
        cr_expect(json_integer_value(json_object_get(row, "runs")) >= 3);
        cr_expect(json_real_value(json_object_get(row, "value")) > 0);
        cr_expect(strncmp(json_string_value(json_object_get(row, "devices")), "2 x ", 4) == 0);
        cr_expect(!json_object_get(row, "h100_target"), "a target is for GPUs");
    }
    json_decref(answer);
}

Test(cli_bench, shrinks_to_fit_the_budget)
{
    const cli_outcome *outcome = cli_run("weft bench --cpus 1 --gpus 0 --memory 4M");
    cli_expect(outcome, 0, "shrunk by 2^12");
    cli_expect(outcome, 0, "2^10 x 256");
    cli_expect(outcome, 0, "no GPU is used: none was asked for");
}

Test(cli_bench, fails_when_a_chosen_size_does_not_fit)
{
    const cli_outcome *outcome =
        cli_run("weft bench --cpus 1 --gpus 0 --memory 64K --shrink 12 --json");
    cli_expect(outcome, 3, "budget");
    cr_expect(strstr(outcome->output, "\"skip_reason\": \"a benchmark failed\""));
}
