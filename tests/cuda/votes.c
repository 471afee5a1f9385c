/* Whole vote rounds on GPUs. */
#include <criterion/criterion.h>

#include "tests/cuda/devices.h"
#include "tests/support/electorate.h"

static weft_runtime *on_gpus(unsigned gpus, double grain)
{
    need_gpus(gpus);
    begin_case();
    random_seed(gpus);
    weft_runtime *runtime;
    weft_error error;
    weft_runtime_options options = {.gpus = (int)gpus, .grain = grain};
    require_success(weft_runtime_create(&runtime, &options, &error), &error);
    return runtime;
}

static void add_uses(void *context, const weft_report *report)
{
    weft_device_use *sums = context;
    for (size_t d = 0; d < report->device_count; d++) {
        sums[d].tasks += report->devices[d].tasks;
        sums[d].captures += report->devices[d].captures;
        sums[d].replays += report->devices[d].replays;
    }
}

Test(cuda_votes, rounds_are_shared_by_three_gpus)
{
    weft_runtime *runtime = on_gpus(3, 1e-9);
    weft_device_use uses[4] = {{0}};
    check_random_round(runtime, 20, 500, &(weft_observer){NULL, add_uses, uses});
    check_random_signatures(runtime, 200, WEFT_KEYS_REUSED);
    cr_assert(!uses[0].tasks && uses[1].tasks && uses[2].tasks && uses[3].tasks);
    weft_runtime_destroy(runtime);
}

Test(cuda_votes, later_rounds_replay_their_graphs)
{
    weft_runtime *runtime = on_gpus(1, 0);
    weft_validator *validators = random_validators(6);
    weft_validator_set *set = set_of(runtime, validators, 6, WEFT_KEYS_REUSED);
    for (uint8_t number = 0; number < 5; number++) {
        weft_round_rules rules = {.context = &number, .context_size = 1};
        weft_vote votes[6];
        for (size_t i = 0; i < 6; i++) {
            votes[i] = vote_of(validators, i, number, 1, i == number ? NULL : &rules);
        }
        weft_tally *tally = tally_of(set, &rules, NULL, 0);
        weft_vote_verdict verdicts[6];
        weft_device_use uses[2] = {{0}};
        weft_observer observer = {NULL, add_uses, uses};
        cr_assert_eq(weft_tally_add(verdicts, tally, votes, 6, &observer, NULL), WEFT_OK);
        for (size_t i = 0; i < 6; i++) {
            cr_assert_eq(verdicts[i], i == number ? WEFT_VOTE_BAD_SIGNATURE : WEFT_VOTE_COUNTED);
        }
        cr_assert(number < 2 || (uses[1].replays && !uses[1].captures),
                  "round %d: %zu replays and %zu captures", number, uses[1].replays,
                  uses[1].captures);
        weft_tally_destroy(tally);
    }
    weft_validator_set_destroy(set);
    weft_runtime_destroy(runtime);
}
