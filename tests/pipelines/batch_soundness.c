/* A false proof for each check that tables, lookups and hiding add to the verifier. */
#include <criterion/criterion.h>

#include "tests/pipelines/stark_forger.h"
#include "tests/support/batch.h"
#include "tests/support/runtime.h"

static statement subject;
static weft_stark_parameters parameters;
static weft_error error;

static void choose(batch_shape shape)
{
    weft_air_destroy(subject.air);
    begin_case();
    random_seed(1);
    subject = batch_statement(shape);
    parameters = (weft_stark_parameters){
        .extension_degree = 4, .log_blowup = 1, .max_log_arity = 2, .queries = 6};
    parameters.random_codewords = parameters.salts = shape.secret ? 4 : 0;
}

static void set_up(void)
{
    choose((batch_shape){WEFT_BABYBEAR, .log_rows = {3, 2, 4, 1}});
}

static void keep_secret(void)
{
    choose((batch_shape){WEFT_BABYBEAR, {5, 5, 6, 5}, .secret = true});
}

TestSuite(batch_soundness, .init = set_up);

static weft_status verify(forgery *made)
{
    return verify_leniently(&subject, forged_bytes(made), &parameters, &error);
}

static void expect_rejection(forgery *false_proof, const char *cause)
{
    require_failure(verify(false_proof), &error, WEFT_REJECTED, cause);
}

static forgery *honest(void)
{
    forgery *made = forge(&subject, &parameters, CHEAT_NOT);
    require_success(verify(made), &error);
    return made;
}

static void receive_what_was_not_sent(size_t row)
{
    memcpy(cell(subject.others[1], row, 0), (uint32_t[]){5, 6, 1}, 3 * sizeof(uint32_t));
}

Test(batch_soundness, an_unbalanced_bus)
{
    receive_what_was_not_sent(0);
    expect_rejection(forge(&subject, &parameters, CHEAT_NOT), "totals do not sum to zero");
}

Test(batch_soundness, an_imbalance_that_is_hidden)
{
    receive_what_was_not_sent(0);
    for (cheat how = CHEAT_TOTAL_AT_THE_END; how <= CHEAT_FRACTION; how++) {
        expect_rejection(forge(&subject, &parameters, how),
                         "table pairs: the constraints do not hold");
    }
}

Test(batch_soundness, counts_that_cancel)
{
    receive_what_was_not_sent(0);
    receive_what_was_not_sent(1);
    *cell(subject.others[1], 1, 2) = subject.in.modulus - 1;
    expect_rejection(forge(&subject, &parameters, CHEAT_NOT),
                     "table pairs: the constraints do not hold");
}

static weft_air *parsed(const char *text)
{
    weft_air *air;
    require_success(weft_air_parse(&air, text, strlen(text), "t.air", &error), &error);
    return air;
}

static void use_text(const char *text, matrix trace)
{
    weft_air_destroy(subject.air);
    subject = (statement){subject.in, parsed(text), .trace = trace};
}

/* The tuples (x) and (0, x) have one fingerprint, so their buses must tell them apart. */
Test(batch_soundness, a_tuple_from_another_bus)
{
    matrix trace = matrix_uniform(&subject.in, 4, 1);
    use_text("witness public\ncolumns x\nsend narrow (x)\nreceive wide (0, x)\n", trace);
    expect_rejection(forge(&subject, &parameters, CHEAT_NOT), "totals do not sum to zero");
    use_text("witness public\ncolumns x\nsend narrow (x)\nreceive wide (-1, x)\n", trace);
    expect_rejection(forge(&subject, &parameters, CHEAT_NOT), "totals do not sum to zero");
}

Test(batch_soundness, counts_that_could_wrap_around)
{
    use_text("witness public\ncolumns x\nsend bus (x) * 0 max 500000000\n", matrix_zero(4, 1));
    forgery *made = honest();
    made->shape.tables->log_rows++;
    expect_rejection(made, "could wrap around");
}

Test(batch_soundness, a_period_above_the_height)
{
    use_text("witness public\ncolumns x\nperiodic k = 0 0 0 0\nevery: x = k\n", matrix_zero(4, 1));
    forgery *made = honest();
    made->shape.tables->log_rows--;
    expect_rejection(made, "a period of 4");
}

Test(batch_soundness, work_before_the_lookups)
{
    parameters.lookup_grinding = 3;
    expect_rejection(forge(&subject, &parameters, CHEAT_LOOKUP_WORK), "before the lookups");
}

Test(batch_soundness, a_false_claim_about_a_shorter_table)
{
    parameters.queries = 30;
    expect_rejection(forge(&subject, &parameters, CHEAT_FALSE_CLAIM), "final polynomial");
    expect_rejection(forge(&subject, &parameters, CHEAT_HIDDEN_CLAIM), "a FRI round");
    expect_rejection(forge(&subject, &parameters, CHEAT_SKIPPED_TABLE), "a FRI round");
    choose((batch_shape){WEFT_BABYBEAR, .log_rows = {3, 2, 4, 0}});
    expect_rejection(forge(&subject, &parameters, CHEAT_HIGH_DEGREE), "not constant");
}

/* Queries that have met follow one path, but each brings its own rows of the shorter tables. */
Test(batch_soundness, any_word_of_any_leaf)
{
    for (int secret = 0; secret < 2; secret++, keep_secret()) {
        forgery *made = honest();
        for (size_t tree = 0; tree < made->shape.tree_count; tree++) {
            size_t words = made->shape.queries * weft_sent_words(&made->shape, tree);
            for (size_t word = 0; word < words; word += secret ? 13 : 1) {
                made->proof.trees[tree].values[word] ^= 1;
                /* A word that its own tree left unchecked would only fail in FRI's. */
                expect_rejection(made, tree < TREE_FRI ? "in the commitment to the"
                                                       : "in the commitment to a FRI round");
                made->proof.trees[tree].values[word] ^= 1;
            }
        }
    }
}

Test(batch_soundness, a_cap_above_the_shortest_table)
{
    forgery *made = honest();
    made->shape.parameters.cap_height = 3;
    expect_rejection(made, "the shortest table's extension");
}

static void expect_observed(forgery *made, uint32_t *word, const element *challenge)
{
    element before = *challenge;
    for (int changed = 1; changed >= 0; changed--) {
        *word ^= 1;
        require_success(weft_draw_challenges(&made->drawn, &made->shape, &made->proof,
                                             subject.claim.public_values, &error),
                        &error);
        cr_assert_neq(element_equal(before, *challenge), changed);
    }
}

Test(batch_soundness, all_that_the_prover_sends_is_observed)
{
    keep_secret();
    forgery *made = honest();
    const stark_challenges *drawn = &made->drawn.stark;
    expect_observed(made, (uint32_t *)&subject.claim.public_values[1], &drawn->lookup_alpha);
    expect_observed(made, made->proof.trees[TREE_PREPROCESSED].cap, &drawn->lookup_alpha);
    expect_observed(made, made->proof.trees[TREE_SUMS].cap, &drawn->alpha);
    expect_observed(made, &made->proof.totals[11], &drawn->alpha);
    expect_observed(made, made->proof.trees[TREE_RANDOM].cap, &drawn->zeta);
    expect_observed(made, &made->shape.tables[3].log_rows, &drawn->lookup_alpha);
}

Test(batch_soundness, other_preprocessed_values)
{
    matrix trace = {(uint32_t[]){1, 2, 3, 4}, 4, 1};
    parameters.seed = "";
    use_text("witness public\ncolumns x\npreprocessed k = 1 2 3 4\nevery: x = k\n", trace);
    weft_proof proof = forged_bytes(honest());
    use_text("witness public\ncolumns x\npreprocessed k = 1 2 3 5\nevery: x = k\n", trace);
    cr_assert_eq(verify_leniently(&subject, proof, &parameters, &error), WEFT_REJECTED);
}

Test(batch_soundness, a_key_for_other_parameters)
{
    forgery *made = honest();
    weft_stark_key key = {made->proof.trees[TREE_PREPROCESSED].cap, 1, WEFT_BLAKE3,
                          .log_blowup = 1};
    subject.claim.key = &key;
    require_success(verify(made), &error);
    key.log_blowup++;
    expect_rejection(made, "not those of the key");
}

Test(batch_soundness, too_few_masks)
{
    keep_secret();
    forgery *made = honest();
    made->shape.parameters.queries = 9;
    expect_rejection(made, "too few to hide");
    made->shape.parameters.queries = 6;
    made->shape.parameters.extension_degree = 5;
    expect_rejection(made, "at least the extension's degree");
    made->shape.parameters.salts = 0;
    expect_rejection(made, "salts is 0");
}

Test(batch_soundness, any_changed_byte)
{
    keep_secret();
    parameters.queries = 1;
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_proof proof = proof_of(runtime, &subject, &parameters, (weft_layout){0});
    weft_runtime_destroy(runtime);
    require_success(verify_leniently(&subject, proof, &parameters, &error), &error);
    for (size_t at = 0; at < proof.size; at += at < 200 || at + 200 > proof.size ? 1 : 11) {
        proof.bytes[at] ^= 1;
        REQUIRE(verify_leniently(&subject, proof, &parameters, &error) != WEFT_OK,
                "byte %zu is free", at);
        proof.bytes[at] ^= 1;
    }
}
