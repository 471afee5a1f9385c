#include <limits.h>
#include <stdio.h>
#include <string.h>

#include <criterion/criterion.h>

#include "weft/stark.h"

#define OFFSET(member) offsetof(weft_stark_parameters, member)

static const struct {
    const char *name;
    size_t offset;
    int least, most;
} ranges[] = {
    {"extension_degree", OFFSET(extension_degree), 4, 5},
    {"log_blowup", OFFSET(log_blowup), 1, WEFT_MAX_LOG_BLOWUP},
    {"max_log_arity", OFFSET(max_log_arity), 1, WEFT_MAX_LOG_ARITY},
    {"log_final_length", OFFSET(log_final_length), 0, WEFT_MAX_LOG_FINAL_LENGTH},
    {"cap_height", OFFSET(cap_height), 0, WEFT_MAX_CAP_HEIGHT},
    {"queries", OFFSET(queries), 1, WEFT_MAX_QUERIES},
    {"ood_grinding", OFFSET(ood_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {"batch_grinding", OFFSET(batch_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {"commit_grinding", OFFSET(commit_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {"query_grinding", OFFSET(query_grinding), 0, WEFT_MAX_GRINDING_BITS},
};
enum { RANGE_COUNT = sizeof ranges / sizeof ranges[0] };

static int *member(weft_stark_parameters *parameters, size_t range)
{
    return (int *)((char *)parameters + ranges[range].offset);
}

/* Criterion runs each test in a process of its own. */
static weft_air *air;
static weft_error error;
static weft_security security;

static void release_air(void)
{
    weft_air_destroy(air);
    air = NULL;
}

static void use_air(const char *field, unsigned columns, unsigned degree)
{
    char text[128];
    int size = snprintf(text, sizeof text,
                        "field %s\nwitness public\ncolumns s[%u]\ntransition: s[0]' = s[0]^%u\n",
                        field, columns, degree);
    release_air();
    cr_assert_eq(weft_air_parse(&air, text, (size_t)size, "air", &error), WEFT_OK, "%s",
                 error.message);
}

static void use_narrow_air(void)
{
    use_air("babybear", 2, 3);
}

TestSuite(parameters, .init = use_narrow_air, .fini = release_air);

static weft_stark_parameters resolved(weft_stark_parameters parameters, unsigned log_rows)
{
    weft_status status =
        weft_stark_resolve(&parameters, &security, air, &(size_t){(size_t)1 << log_rows}, &error);
    cr_assert_eq(status, WEFT_OK, "%s", error.message);
    cr_assert_geq(security.conjectured, parameters.security);
    return parameters;
}

static void expect_refusal(weft_stark_parameters parameters, unsigned log_rows, const char *cause)
{
    weft_stark_parameters after = parameters;
    weft_status status =
        weft_stark_resolve(&after, NULL, air, &(size_t){(size_t)1 << log_rows}, &error);
    cr_assert_eq(status, WEFT_INVALID, "expected `%s`", cause);
    cr_assert(strstr(error.message, cause), "expected `%s` in `%s`", cause, error.message);
    for (size_t range = 0; range < RANGE_COUNT; range++) {
        cr_assert_eq(*member(&after, range), *member(&parameters, range));
    }
}

static weft_stark_parameters at_level(unsigned bits)
{
    weft_stark_parameters parameters = weft_stark_defaults();
    parameters.security = bits;
    return parameters;
}

Test(parameters, defaults_are_the_fastest_that_reach_100_bits)
{
    weft_stark_parameters chosen = resolved(weft_stark_defaults(), 20);
    cr_assert_eq(security.conjectured, 100);
    cr_assert_eq(chosen.transcript, WEFT_BLAKE3);
    cr_assert_eq(chosen.extension_degree, 4);
    cr_assert_eq(chosen.log_blowup, 1);
    cr_assert_eq(chosen.max_log_arity, 3);
    cr_assert_eq(chosen.query_grinding, 16);
    cr_assert_lt(resolved(weft_stark_defaults(), 3).query_grinding, 16);
}

Test(parameters, no_query_or_bit_of_grinding_is_spare)
{
    use_air("koalabear", 2000, 3);
    for (unsigned bits = 40; bits <= 128; bits += 4) {
        weft_stark_parameters chosen = resolved(at_level(bits), 20), fewer;
        int *const counts[] = {&fewer.queries, &fewer.ood_grinding, &fewer.batch_grinding,
                               &fewer.commit_grinding};
        for (size_t index = 0; index < sizeof counts / sizeof counts[0]; index++) {
            fewer = chosen;
            if ((*counts[index])-- > 0) {
                expect_refusal(fewer, 20, "cannot be reached");
            }
        }
    }
}

Test(parameters, degree_5_comes_when_cheap_grinding_falls_short)
{
    /* 124 bits, less 21 for the codeword and 12 for the opened columns, leave 91. */
    use_air("babybear", 2000, 3);
    weft_stark_parameters chosen = resolved(at_level(107), 20);
    cr_assert_eq(chosen.extension_degree, 4);
    cr_assert_eq(chosen.batch_grinding, 16);
    cr_assert_eq(resolved(at_level(108), 20).extension_degree, 5);

    weft_stark_parameters quartic = at_level(108);
    quartic.extension_degree = 4;
    cr_assert_eq(resolved(quartic, 20).batch_grinding, 17);
}

Test(parameters, few_queries_are_made_up_for_by_the_blowup)
{
    weft_stark_parameters given = weft_stark_defaults();
    given.queries = 30;
    cr_assert_eq(resolved(given, 10).log_blowup, 3);
}

/* The expected levels are those of Plonky3's calculator. */
Test(parameters, levels_of_plonky3s_benchmark_preset)
{
    weft_stark_parameters preset = resolved(at_level(0), 14);
    preset.queries = 100;
    preset.query_grinding = 16;
    preset.batch_grinding = 10;
    (void)resolved(preset, 14);
    cr_assert_eq(security.conjectured, 106);
    cr_assert_eq(security.proven, 65);
}

Test(parameters, each_is_kept_in_its_range_and_refused_outside)
{
    for (size_t range = 0; range < RANGE_COUNT; range++) {
        int least = ranges[range].least, most = ranges[range].most;
        for (int value = least; value <= most; value += 1 + (most - least) / 32) {
            weft_stark_parameters given = at_level(8);
            *member(&given, range) = value;
            weft_stark_parameters chosen = resolved(given, 17);
            cr_assert_eq(*member(&chosen, range), value, "%s", ranges[range].name);
        }
        const int outside[] = {least > 0 ? least - 1 : -2, most + 1, INT_MIN, INT_MAX};
        for (size_t index = 0; index < sizeof outside / sizeof outside[0]; index++) {
            weft_stark_parameters given = at_level(0);
            *member(&given, range) = outside[index];
            expect_refusal(given, 18, ranges[range].name);
        }
    }
}

Test(parameters, a_refusal_names_the_level_that_can_be_reached)
{
    weft_stark_parameters given = at_level(UINT_MAX);
    expect_refusal(given, 10, "at most 128 bits");
    given.hash = WEFT_POSEIDON2_24;
    expect_refusal(given, 10, "at most 123 bits");
    given.extension_degree = 4;
    given.commit_grinding = 0;
    expect_refusal(given, 20, "at most 102 bits");
    given.security = 102;
    cr_assert_eq(resolved(given, 20).max_log_arity, 1);
}

Test(parameters, every_domain_must_exist)
{
    weft_stark_parameters given = at_level(0);
    (void)resolved(given, 26);
    expect_refusal(given, 27, "rows");
    given.log_blowup = 3;
    (void)resolved(given, 24);
    expect_refusal(given, 25, "a blowup of 8");

    use_air("koalabear", 1, 9);
    (void)resolved(at_level(0), 21);
    expect_refusal(at_level(0), 22, "rows");
    cr_assert_eq(weft_stark_resolve(&given, NULL, air, &(size_t){12}, NULL), WEFT_INVALID);
    cr_assert_eq(weft_stark_resolve(&given, NULL, air, 0, NULL), WEFT_INVALID);
}

Test(parameters, the_final_polynomial_is_constant_or_shorter_than_the_trace)
{
    for (unsigned log_rows = 0; log_rows < 8; log_rows++) {
        weft_stark_parameters chosen = resolved(weft_stark_defaults(), log_rows);
        chosen.log_final_length = log_rows ? (int)log_rows - 1 : 0;
        (void)resolved(chosen, log_rows);
        chosen.log_final_length++;
        expect_refusal(chosen, log_rows, "log_final_length");
    }
}

Test(parameters, the_transcript_is_of_the_hashs_family)
{
    weft_stark_parameters given = weft_stark_defaults();
    given.transcript = WEFT_POSEIDON2_16;
    expect_refusal(given, 4, "cannot observe");
    given.hash = WEFT_POSEIDON2_24;
    cr_assert_eq(resolved(given, 4).transcript, WEFT_POSEIDON2_16);
    given.transcript = WEFT_BLAKE3;
    expect_refusal(given, 4, "cannot observe");
    given.transcript = WEFT_HASH_COUNT;
    expect_refusal(given, 4, "transcript is");
    given.hash = WEFT_HASH_COUNT;
    expect_refusal(given, 4, "no hash");
}

Test(parameters, round_constants_are_canonical_where_they_are_read)
{
    uint32_t modulus = weft_field_describe(WEFT_BABYBEAR)->modulus;
    weft_poseidon2_constants constants = {.full[7][16] = modulus, .partial[13] = modulus};
    weft_stark_parameters given = weft_stark_defaults();
    given.hash = WEFT_POSEIDON2_24;
    given.constants.width_16 = &constants;
    (void)resolved(given, 4);
    given.constants.width_24 = &constants;
    expect_refusal(given, 4, "of width 24");
    constants.partial[12] = modulus;
    expect_refusal(given, 4, "of width 16");
}

/* The seed's first 8 bytes. */
static uint64_t seed_of(weft_stark_parameters parameters)
{
    uint8_t seed[WEFT_SEED_SIZE];
    cr_assert_eq(weft_stark_seed(seed, air, &parameters, &error), WEFT_OK, "%s", error.message);
    for (size_t word = 0; word < WEFT_SEED_SIZE / 4; word++) {
        cr_assert_lt(seed[4 * word + 3], 64);
    }
    uint64_t start;
    memcpy(&start, seed, sizeof start);
    return start;
}

Test(parameters, the_seed_binds_all_that_fixes_a_proof)
{
    weft_stark_parameters base = weft_stark_defaults();
    base.hash = WEFT_POSEIDON2_16;
    base.transcript = WEFT_POSEIDON2_24;
    uint8_t unresolved[WEFT_SEED_SIZE];
    cr_assert_eq(weft_stark_seed(unresolved, air, &base, NULL), WEFT_INVALID);
    base = resolved(base, 10);
    uint64_t seed = seed_of(base);

    for (size_t range = 0; range < RANGE_COUNT; range++) {
        weft_stark_parameters other = base;
        ++*member(&other, range);
        cr_assert_neq(seed_of(other), seed, "%s", ranges[range].name);
    }
    weft_stark_parameters other = base;
    other.hash = WEFT_POSEIDON2_24;
    cr_assert_neq(seed_of(other), seed);
    other = base;
    other.transcript = WEFT_POSEIDON2_16;
    cr_assert_neq(seed_of(other), seed);

    weft_poseidon2_constants narrow = weft_poseidon2_describe(WEFT_BABYBEAR, 16)->constants;
    weft_poseidon2_constants wide = weft_poseidon2_describe(WEFT_BABYBEAR, 24)->constants;
    other = base;
    other.security = 0;
    other.constants = (weft_round_constants){&narrow, &wide};
    cr_assert_eq(seed_of(other), seed);
    narrow.partial[12] ^= 1;
    cr_assert_neq(seed_of(other), seed);
    other.constants.width_16 = NULL;
    wide.full[7][23] ^= 1;
    cr_assert_neq(seed_of(other), seed);

    use_air("babybear", 2, 2);
    cr_assert_neq(seed_of(base), seed);
}

Test(parameters, the_final_polynomial_costs_a_verifier_little)
{
    use_narrow_air();
    weft_stark_parameters parameters = weft_stark_defaults();
    parameters.log_final_length = 16;
    parameters.queries = 129;
    cr_assert_eq(weft_stark_resolve(&parameters, NULL, air, &(size_t){1 << 20}, &error),
                 WEFT_INVALID);
    cr_assert(strstr(error.message, "final polynomial"));
    parameters.queries = 128;
    cr_assert_eq(weft_stark_resolve(&parameters, NULL, air, &(size_t){1 << 20}, &error), WEFT_OK);
    release_air();
}
