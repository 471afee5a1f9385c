/* Vote rounds and certificates. The Go tests compare with curve25519-voi and CometBFT. */
#include <criterion/criterion.h>
#include <openssl/sha.h>
#include <pthread.h>

#include "tests/support/electorate.h"
#include "tests/support/runtime.h"

static weft_runtime *runtime;
static weft_error error;

static void start(void)
{
    begin_case();
    random_seed(4);
    runtime = runtime_with((weft_runtime_options){.cpus = 2});
}

static void stop(void)
{
    weft_runtime_destroy(runtime);
}

TestSuite(votes, .init = start, .fini = stop);

static void expect_failure(weft_status found, weft_status status, const char *part)
{
    cr_assert_eq(found, status, "status %d, where `%s` is expected", found, part);
    cr_assert_not_null(strstr(error.message, part), "`%s` lacks `%s`", error.message, part);
}

Test(votes, random_rounds_on_every_isa)
{
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        for (int i = 0; i < 4 && weft_isa_available(isa); i++) {
            weft_runtime *own = runtime_with(
                (weft_runtime_options){2, .isa = isa, .grain = i % 2 ? FINEST_GRAIN : 0});
            check_random_round(own, random_size(5), random_size(9), NULL);
            check_random_signatures(own, random_size(8), i % 2);
            weft_runtime_destroy(own);
        }
    }
}

Test(votes, batches_beyond_the_largest_plan)
{
    weft_runtime *one_core = runtime_with((weft_runtime_options){.cpus = 1});
    check_random_round(one_core, 40, 40000, NULL);
    check_random_signatures(one_core, 30000, WEFT_KEYS_REUSED);
    weft_runtime_destroy(one_core);
}

Test(votes, thresholds_are_exact)
{
    static const struct {
        weft_threshold share;
        weft_total total;
        const char *needed;
    } cases[] = {
        {{0, 0, false}, {3, 0}, "3"},
        {{2, 3, true}, {3, 0}, "2"},
        {{67, 100, true}, {4, 0}, "3"},
        {{0, 1, false}, {9, 0}, "1"},
        {{1, 1, true}, {UINT64_MAX, UINT64_MAX}, "340282366920938463463374607431768211455"},
        {{2, 3, false}, {UINT64_MAX - 2, 2}, "36893488147419103231"},
        {{UINT64_MAX - 1, UINT64_MAX, true}, {0, 1 << 22}, "77371252455336267177000960"},
    };
    weft_total needed;
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_assert_eq(weft_threshold_weight(&needed, cases[i].share, cases[i].total, NULL), WEFT_OK);
        cr_assert_str_eq(weft_total_decimal(needed).digits, cases[i].needed);
    }
    static const weft_threshold refused[] = {
        {1, 1, false}, {0, 1, true}, {3, 2, true}, {1, 0, true}};
    for (size_t i = 0; i < COUNT(refused); i++) {
        expect_failure(weft_threshold_weight(&needed, refused[i], (weft_total){9, 0}, &error),
                       WEFT_INVALID, "no threshold");
    }
}

Test(votes, exactly_two_thirds_is_no_quorum)
{
    weft_validator *validators = random_validators(3);
    weft_vote votes[3];
    for (size_t i = 0; i < 3; i++) {
        validators[i].weight = UINT64_MAX;
        votes[i] = vote_of(validators, i, 1, 1, NULL);
    }
    weft_validator_set *set = set_of(runtime, validators, 3, WEFT_KEYS_ONCE);
    weft_tally *tally = tally_of(set, NULL, votes, 2);
    weft_certificate certificate;
    expect_failure(weft_tally_certify(&certificate, tally, &error), WEFT_REJECTED, "no quorum");
    cr_assert_eq(weft_tally_add(NULL, tally, votes + 2, 1, NULL, NULL), WEFT_OK);
    cr_assert(weft_tally_describe(tally)->quorum);
    weft_tally_destroy(tally);
    weft_validator_set_destroy(set);
}

Test(votes, the_set_hash_and_unsuitable_sets)
{
    weft_validator *validators = random_validators(70);
    uint8_t bytes[70][40], hash[32];
    for (size_t i = 0; i < 70; i++) {
        memcpy(bytes[i], validators[i].id, 32);
        for (int byte = 0; byte < 8; byte++) {
            bytes[i][32 + byte] = (uint8_t)(validators[i].weight >> 8 * byte);
        }
    }
    weft_validator_set *set = set_of(runtime, validators, 70, WEFT_KEYS_ONCE);
    cr_assert_arr_eq(weft_validator_set_describe(set)->hash, SHA256(*bytes, sizeof bytes, hash),
                     32);
    weft_tally *tally;
    weft_round_rules rules = {.context = *bytes, .context_size = WEFT_MAX_CONTEXT + 1};
    expect_failure(weft_tally_create(&tally, set, &rules, &error), WEFT_INVALID, "context");
    weft_validator_set_destroy(set);

    expect_failure(weft_validator_set_create(&set, runtime, validators, 0, 0, &error), WEFT_INVALID,
                   "empty");
    expect_failure(weft_validator_set_create(&set, runtime, NULL, WEFT_MAX_KEYS + 1, 0, &error),
                   WEFT_INVALID, "limit");
    validators[0].weight = 0;
    expect_failure(weft_validator_set_create(&set, runtime, validators, 1, 0, &error), WEFT_INVALID,
                   "total weight is zero");
    memcpy(validators[69].id, validators[4].id, WEFT_ID_SIZE);
    expect_failure(weft_validator_set_create(&set, runtime, validators, 70, 0, &error),
                   WEFT_INVALID, "duplicate ID: validators 5 and 70");
}

static weft_certificate certificate_of(weft_validator_set *set, const weft_round_rules *rules,
                                       const weft_vote *votes, size_t count)
{
    weft_tally *tally = tally_of(set, rules, votes, count);
    weft_certificate certificate;
    require_success(weft_tally_certify(&certificate, tally, &error), &error);
    weft_tally_destroy(tally);
    return certificate;
}

Test(votes, certificates)
{
    enum { SIZE = 11 };
    weft_validator *validators = random_validators(SIZE);
    weft_round_rules rules = {.context = (const uint8_t *)"round 7", .context_size = 7};
    weft_vote votes[SIZE + 1], reversed[SIZE + 1];
    for (size_t i = 0; i <= SIZE; i++) {
        validators[i % SIZE].weight = 1 + i % SIZE % 2 * 9;
        reversed[SIZE - i] = votes[i] =
            vote_of(validators, i == SIZE ? 1 : i, 5, i % 3 == 2, &rules);
    }
    weft_validator_set *set = set_of(runtime, validators, SIZE, WEFT_KEYS_REUSED);
    weft_certificate made = certificate_of(set, &rules, votes, SIZE + 1);
    weft_certificate other = certificate_of(set, &rules, reversed, SIZE + 1);
    /* Four of weight 10 pass two thirds of 56. */
    cr_assert_eq(made.size, 80 + 2 + 1 + 4 * 64);
    cr_assert_arr_eq(made.bytes, other.bytes, made.size);

    weft_block_weight block;
#define CHECK(with, size) weft_certificate_check(&block, set, with, made.bytes, size, NULL, &error)
    cr_assert_eq(CHECK(&rules, made.size), WEFT_OK);
    cr_assert(block.block[31] == 5 && block.weight.low == 40 && block.preferring.low == 20);
    for (size_t bit = 0; bit < 8 * made.size; bit += bit < 8 * 83 ? 1 : 7) {
        made.bytes[bit / 8] ^= 1 << bit % 8;
        cr_assert_neq(CHECK(&rules, made.size), WEFT_OK, "bit %zu is not checked", bit);
        made.bytes[bit / 8] ^= 1 << bit % 8;
        cr_assert_eq(CHECK(&rules, bit / 8), WEFT_INVALID);
    }
    expect_failure(CHECK(NULL, made.size), WEFT_REJECTED, "without a context");
    rules.threshold = (weft_threshold){3, 4, true};
    expect_failure(CHECK(&rules, made.size), WEFT_REJECTED, "weight 40, and 42 is needed");
    cr_assert_not(block.passes);
    weft_validator_set_destroy(set);
    validators[0].weight++;
    set = set_of(runtime, validators, SIZE, WEFT_KEYS_ONCE);
    expect_failure(CHECK(&rules, made.size), WEFT_REJECTED, "another validator set");
    weft_validator_set_destroy(set);
    weft_certificate_free(&made);
    weft_certificate_free(&other);
}

typedef struct shared_round {
    weft_validator_set *set;
    weft_vote votes[64];
} shared_round;

static void *tally_repeatedly(void *context)
{
    const shared_round *round = context;
    for (size_t count = 1; count <= COUNT(round->votes); count += 3) {
        weft_tally *tally = tally_of(round->set, NULL, round->votes, count);
        cr_expect_eq(weft_tally_describe(tally)->verdicts[WEFT_VOTE_COUNTED], count);
        weft_tally_destroy(tally);
    }
    return NULL;
}

Test(votes, threads_share_a_set)
{
    weft_validator *validators = random_validators(64);
    shared_round round = {.set = set_of(runtime, validators, 64, WEFT_KEYS_REUSED)};
    for (size_t i = 0; i < 64; i++) {
        round.votes[i] = vote_of(validators, i, 0, 0, NULL);
    }
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, tally_repeatedly, &round), 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    weft_validator_set_destroy(round.set);
}

Test(votes, a_failed_batch_loses_nothing)
{
    weft_runtime *tight = runtime_with((weft_runtime_options){.cpus = 1, .memory = 1 << 20});
    weft_validator *validators = random_validators(2);
    weft_validator_set *set = set_of(tight, validators, 2, WEFT_KEYS_ONCE);
    weft_vote *votes = keep(20000, sizeof *votes);
    weft_vote_verdict *verdicts = keep(20000, sizeof *verdicts);
    votes[0] = vote_of(validators, 0, 0, 0, NULL);
    votes[1] = vote_of(validators, 1, 0, 0, NULL);
    weft_tally *tally = tally_of(set, NULL, votes, 1);
    cr_assert_eq(weft_tally_add(verdicts, tally, votes, 20000, NULL, &error), WEFT_EXHAUSTED);
    cr_assert_eq(verdicts[1], WEFT_VOTE_UNSEEN);
    cr_assert_eq(weft_tally_add(verdicts, tally, votes, 2, NULL, &error), WEFT_OK);
    cr_assert(verdicts[0] == WEFT_VOTE_DUPLICATE && verdicts[1] == WEFT_VOTE_COUNTED);
    weft_tally_destroy(tally);
    weft_validator_set_destroy(set);
    weft_runtime_destroy(tight);
}
