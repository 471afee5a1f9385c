/* WHIR: honest openings, cheating provers, and what it refuses. */
#include "tests/support/whir.h"

#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/runtime.h"

static void begin(unsigned seed)
{
    begin_case();
    random_seed(seed);
    note("seed %u", seed);
}

static bool same_opening(made_opening a, made_opening b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

Test(whir, equals_the_reference_and_verifies)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (unsigned seed = 0; seed < 40; seed++) {
        begin(seed);
        unsigned variables = 1 + seed % 10;
        weft_whir_parameters parameters = random_whir_parameters(variables);
        opening_case given = opening_case_of(
            &parameters, variables, seed == 3 ? WEFT_WHIR_MAX_POINTS : random_between(1, 5));
        made_opening made = library_opening(&given, runtime);
        REQUIRE(same_opening(made, forged_opening(&given, (whir_cheats){0})), "the bytes differ");
        weft_error error;
        require_success(verify_opening(&given, made, &error), &error);
    }
    weft_runtime_destroy(runtime);
}

Test(whir, any_isa_and_tiling_gives_the_same_bytes)
{
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        if (!weft_isa_available(isa)) {
            continue;
        }
        begin(isa);
        weft_whir_parameters parameters = weft_whir_defaults(isa % WEFT_FIELD_COUNT);
        opening_case given = opening_case_of(&parameters, 15, 2);
        weft_runtime *one = runtime_with((weft_runtime_options){.cpus = 1});
        weft_runtime *many =
            runtime_with((weft_runtime_options){.cpus = 3, .isa = isa, .grain = 1e-6});
        made_opening made = library_opening(&given, many);
        REQUIRE(same_opening(made, library_opening(&given, one)), "the bytes differ");
        weft_error error;
        require_success(verify_opening(&given, made, &error), &error);
        weft_runtime_destroy(one);
        weft_runtime_destroy(many);
    }
}

Test(whir, the_defaults_reach_their_level_at_every_size)
{
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        for (unsigned variables = 1; variables <= WEFT_MAX_VARIABLES; variables++) {
            weft_whir_parameters parameters = weft_whir_defaults(field);
            double bits = 0;
            weft_error error;
            require_success(weft_whir_resolve(&parameters, &bits, variables, 1, &error), &error);
            cr_assert(bits >= WEFT_DEFAULT_SECURITY && bits < WEFT_DEFAULT_SECURITY + 2);
            cr_assert_leq(parameters.grinding, 16);
        }
    }
}

static void expect_refusal(weft_whir_parameters parameters, unsigned variables, size_t points,
                           const char *part)
{
    weft_error error;
    require_failure(weft_whir_resolve(&parameters, NULL, variables, points, &error), &error,
                    WEFT_INVALID, part);
}

Test(whir_soundness, parameters_that_are_weak_or_out_of_range)
{
    const weft_whir_parameters usual = weft_whir_defaults(WEFT_KOALABEAR);
    weft_whir_parameters odd = usual;
    expect_refusal(usual, 0, 1, "from 1 to 30 variables");
    expect_refusal(usual, 31, 1, "from 1 to 30 variables");
    expect_refusal(usual, 8, 0, "from 1 to 64 points");
    expect_refusal(weft_whir_defaults(WEFT_M31), 8, 1, "unknown field");
    odd.term_security = 80;
    expect_refusal(odd, 8, 1, "and 100 are required");
    odd.term_security = odd.grinding = 20;
    odd.security = 0;
    expect_refusal(odd, 8, 1, "leaves no queries");
    odd = usual;
    odd.log_blowup = 0;
    expect_refusal(odd, 8, 1, "log_blowup is 0");
    odd.log_blowup = 8;
    expect_refusal(odd, 28, 1, "koalabear allows 2^24");
    odd = usual;
    odd.security = 129;
    expect_refusal(odd, 8, 1, "allows at most 128");
    odd = usual;
    odd.extension_degree = 4;
    odd.grinding = 4;
    expect_refusal(odd, 22, 1, "more grinding");
}

Test(whir, a_graph_with_bad_arguments_fails)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_whir_parameters parameters = weft_whir_defaults(WEFT_BABYBEAR);
    const struct {
        size_t rows, columns, point_rows;
        const char *part;
    } cases[] = {{12, 1, 3, "power of two"},
                 {8, 5, 3, "one column"},
                 {1, 1, 3, "variables"},
                 {8, 1, 2, "a point must have 3 rows"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        weft_graph *graph = graph_for(runtime);
        const weft_channel *channel =
            weft_channel_open(graph, &(weft_transcript_config){0}, (weft_view){0});
        const weft_whir *committed = weft_whir_commit(
            graph, &parameters, weft_input(graph, "table", cases[i].rows, cases[i].columns));
        weft_whir_observe(graph, channel, committed);
        weft_view point = weft_sample(graph, channel, cases[i].point_rows, 5);
        cr_assert_null(weft_whir_open(graph, channel, committed, &point, 1));
        weft_error error;
        require_failure(weft_graph_status(graph, &error), &error, WEFT_INVALID, cases[i].part);
        weft_graph_destroy(graph);
    }
    weft_runtime_destroy(runtime);
}

/* One stage or three, with work before every challenge that can have it. */
static opening_case case_to_cheat_on(size_t stages)
{
    begin((unsigned)stages);
    weft_whir_parameters parameters = weft_whir_defaults(WEFT_BABYBEAR);
    parameters.extension_degree = 4;
    parameters.log_blowup = 2;
    parameters.first_fold = parameters.fold = 1;
    parameters.security = 0;
    parameters.term_security = 103;
    parameters.grinding = 7;
    opening_case given = opening_case_of(&parameters, 6 + (unsigned)stages, 1);
    cr_assert_eq(given.shape.stage_count, stages);
    weft_error error;
    require_success(verify_opening(&given, forged_opening(&given, (whir_cheats){0}), &error),
                    &error);
    return given;
}

static void expect_rejection(const opening_case *given, whir_cheats cheats, const char *part)
{
    weft_error error;
    require_failure(verify_opening(given, forged_opening(given, cheats), &error), &error,
                    WEFT_REJECTED, part);
}

Test(whir_soundness, a_false_claim_that_is_carried_to_the_end)
{
    for (unsigned stages = 1; stages <= 3; stages += 2) {
        opening_case given = case_to_cheat_on(stages);
        expect_rejection(&given, (whir_cheats){.false_value = true}, "not those of the committed");
        for (unsigned s = 1; s <= stages; s++) {
            expect_rejection(&given, (whir_cheats){.false_answer_in = s}, "not those of the");
        }
    }
}

Test(whir_soundness, a_final_table_that_makes_up_for_a_false_claim)
{
    for (unsigned stages = 1; stages <= 3; stages += 2) {
        opening_case given = case_to_cheat_on(stages);
        expect_rejection(&given, (whir_cheats){.false_value = true, .fitted_final_table = true},
                         "does not fold");
    }
}

Test(whir_soundness, a_commitment_to_another_table)
{
    opening_case given = case_to_cheat_on(3);
    for (unsigned s = 1; s <= 3; s++) {
        expect_rejection(&given, (whir_cheats){.other_table_in = s},
                         s < 3 ? "not those of the" : "does not fold");
        expect_rejection(&given, (whir_cheats){.other_table_in = s, .other_leaves = true},
                         "does not lead to the cap");
    }
}

Test(whir_soundness, work_that_was_not_done)
{
    opening_case given = case_to_cheat_on(3);
    unsigned works = 0;
    for (const whir_stage *stage = given.shape.stages; stage < given.shape.stages + 3; stage++) {
        works += (stage->fold_work > 0) + (stage->query_work > 0);
    }
    cr_assert(given.shape.stages[0].fold_work && given.shape.stages[0].query_work);
    while (works) {
        expect_rejection(&given, (whir_cheats){.skipped_work = works--}, "proof of work");
    }
}

Test(whir_soundness, another_point_or_cap)
{
    opening_case given = case_to_cheat_on(1);
    made_opening made = forged_opening(&given, (whir_cheats){0});
    weft_error error;
    made_opening longer = made;
    longer.cap = matrix_zero(2, WEFT_DIGEST_WORDS);
    require_failure(verify_opening(&given, longer, &error), &error, WEFT_INVALID, "2 digests");
    *given.points.words ^= 1;
    require_failure(verify_opening(&given, made, &error), &error, WEFT_REJECTED, "not those of");
}

Test(whir_soundness, any_changed_byte_or_other_size)
{
    begin(0);
    weft_whir_parameters parameters = weft_whir_defaults(WEFT_KOALABEAR);
    parameters.first_fold = parameters.fold = 1;
    parameters.security = 5;
    parameters.grinding = 0;
    opening_case given = opening_case_of(&parameters, 8, 1);
    made_opening made = forged_opening(&given, (whir_cheats){0});
    weft_error error;
    for (size_t at = 0; at < made.size; at += random_between(1, 12)) {
        uint8_t flip = (uint8_t)(1 << random_between(0, 7));
        made.bytes[at] ^= flip;
        cr_assert(verify_opening(&given, made, &error), "byte %zu", at);
        made.bytes[at] ^= flip;
        cr_assert(verify_opening(&given, (made_opening){made.cap, made.bytes, at}, &error));
    }
}
