/* A false proof for each check of the verifier. scripts/suites/mutants removes the checks in turn,
 * and names the test that must then fail. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/pipelines/stark_forger.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/reference/polynomial.h"

#define HEADER_BYTES (PROOF_HEADER_BYTES + 1)

static statement subject;
static weft_stark_parameters parameters;
static weft_error error;

static void choose(unsigned log_rows, weft_hash hash)
{
    weft_air_destroy(subject.air);
    begin_case();
    random_seed(1);
    subject = random_statement((statement_shape){WEFT_BABYBEAR, log_rows, 5, 3});
    parameters = (weft_stark_parameters){
        .hash = hash,
        .transcript = (int)hash,
        .extension_degree = 4,
        .log_blowup = 1,
        .max_log_arity = 2,
        .log_final_length = log_rows ? 1 : 0,
        .cap_height = 1,
        .queries = 4,
        .ood_grinding = 2,
        .batch_grinding = 2,
        .commit_grinding = 2,
        .query_grinding = 2,
    };
}

static void set_up(void)
{
    choose(5, WEFT_BLAKE3);
}

TestSuite(soundness, .init = set_up);

static weft_status verify(weft_proof proof)
{
    return verify_leniently(&subject, proof, &parameters, &error);
}

static void expect_rejection(forgery *false_proof, const char *cause)
{
    require_failure(verify(forged_bytes(false_proof)), &error, WEFT_REJECTED, cause);
}

/* Accepted as it is, so that a rejection is due to what the test then changes. */
static forgery *honest(void)
{
    forgery *made = forge(&subject, &parameters, CHEAT_NOT);
    require_success(verify(forged_bytes(made)), &error);
    return made;
}

/* Of those that a single table with a public witness has. */
static size_t next_tree(size_t tree)
{
    return tree == TREE_QUOTIENT ? TREE_FRI : tree + 1;
}

Test(soundness, an_honest_proof_is_accepted)
{
    honest();
}

Test(soundness, a_trace_that_breaks_a_constraint)
{
    *cell(subject.trace, 17, 2) ^= 1;
    expect_rejection(forge(&subject, &parameters, CHEAT_NOT), "constraints do not hold");
}

Test(soundness, a_codeword_of_high_degree)
{
    parameters.queries = 30;
    expect_rejection(forge(&subject, &parameters, CHEAT_FALSE_CLAIM), "final polynomial");
}

Test(soundness, a_codeword_that_is_not_the_claims)
{
    expect_rejection(forge(&subject, &parameters, CHEAT_HIDDEN_CLAIM), "a FRI round");
}

Test(soundness, a_line_in_a_trace_of_one_row)
{
    choose(0, WEFT_BLAKE3);
    honest();
    expect_rejection(forge(&subject, &parameters, CHEAT_HIGH_DEGREE), "not constant");
}

Test(soundness, work_that_was_not_done)
{
    expect_rejection(forge(&subject, &parameters, CHEAT_OOD_WORK), "before the out-of-domain");
    expect_rejection(forge(&subject, &parameters, CHEAT_BATCH_WORK), "before the batching");
    expect_rejection(forge(&subject, &parameters, CHEAT_COMMIT_WORK), "before a fold");
    expect_rejection(forge(&subject, &parameters, CHEAT_QUERY_WORK), "before the queries");
}

Test(soundness, a_witness_where_no_work_is_asked)
{
    parameters.query_grinding = 0;
    expect_rejection(forge(&subject, &parameters, CHEAT_QUERY_WORK), "before the queries");
}

Test(soundness, a_false_sibling_in_any_tree)
{
    parameters.queries = 1;
    forgery *made = honest();
    for (size_t tree = TREE_TRACE; tree < made->shape.tree_count; tree = next_tree(tree)) {
        made->proof.trees[tree].siblings[7] ^= 1;
        expect_rejection(made, "does not lead to the cap");
        made->proof.trees[tree].siblings[7] ^= 1;
    }
}

Test(soundness, paths_of_the_wrong_length)
{
    parameters.queries = 1;
    forgery *made = honest();
    for (size_t tree = TREE_TRACE; tree < made->shape.tree_count; tree = next_tree(tree)) {
        made->proof.trees[tree].sibling_count -= 1;
        expect_rejection(made, "too few digests");
        made->proof.trees[tree].sibling_count += 2;
        expect_rejection(made, "too many digests");
        made->proof.trees[tree].sibling_count -= 1;
    }
}

/* There are more queries than leaves, so some repeat. */
Test(soundness, repeated_queries_that_disagree)
{
    parameters.queries = 65;
    forgery *made = honest();
    size_t first_at[64] = {0};
    size_t query = 0;
    while (!first_at[made->drawn.indices[query]]) {
        first_at[made->drawn.indices[query]] = query + 1;
        query++;
    }
    for (size_t tree = TREE_TRACE; tree < made->shape.tree_count; tree = next_tree(tree)) {
        uint32_t *word =
            made->proof.trees[tree].values + query * weft_sent_words(&made->shape, tree);
        *word ^= 1;
        expect_rejection(made, "different values for one leaf");
        *word ^= 1;
    }
}

/* There the quotient is multiplied by zero, so these claims of a true row would pass. */
Test(soundness, zeta_in_the_domain)
{
    forgery *made = honest();
    const ring *in = &subject.in;
    size_t columns = subject.trace.columns;
    matrix claims = matrix_zero(made->shape.claims, made->shape.degree);
    for (size_t i = 0; i < (made->shape.tables->info->opens_next_row ? 2 : 1) * columns; i++) {
        *cell(claims, i, 0) = montgomery_of(in, subject.trace.words[columns + i]);
    }
    made->drawn.stark.zeta = (element){{montgomery_of(in, mod_root(in, subject.trace.rows))}};
    made->proof.claims = claims.words;
    require_failure(weft_check_constraints(&made->shape, &made->proof, subject.claim.public_values,
                                           &made->drawn.stark, &error),
                    &error, WEFT_REJECTED, "lies in the trace's domain");
}

Test(soundness, zeta_on_a_query_point)
{
    forgery *made = honest();
    const ring *in = &subject.in;
    require_success(weft_check_openings(&made->shape, &made->proof, &made->drawn, &error), &error);
    uint32_t point = mod_multiply(in, in->generator, row_point(in, made->drawn.indices[3]));
    made->drawn.stark.zeta = (element){{montgomery_of(in, point)}};
    require_failure(weft_check_openings(&made->shape, &made->proof, &made->drawn, &error), &error,
                    WEFT_REJECTED, "a queried one");
}

/* Changing any one of the words must change the challenge that follows them. */
static void expect_observed(forgery *made, const uint32_t *words, size_t count,
                            const uint32_t *challenge)
{
    for (uint32_t *word = (uint32_t *)words; word < words + count; word++) {
        uint32_t results[2][4];
        for (int changed = 0; changed < 2; changed++) {
            cr_assert_eq(weft_draw_challenges(&made->drawn, &made->shape, &made->proof,
                                              subject.claim.public_values, NULL),
                         WEFT_OK);
            memcpy(results[changed], challenge, sizeof *results);
            *word ^= 1;
        }
        cr_assert(memcmp(results[0], results[1], sizeof *results) != 0);
    }
}

Test(soundness, all_that_the_prover_sends_is_observed)
{
    for (weft_hash hash = 0; hash < WEFT_HASH_COUNT; hash++) {
        choose(5, hash);
        parameters.ood_grinding = parameters.batch_grinding = 0;
        parameters.commit_grinding = parameters.query_grinding = 0;
        forgery *made = forge(&subject, &parameters, CHEAT_NOT);
        const stark_shape *shape = &made->shape;
        const stark_proof *proof = &made->proof;
        const challenges *drawn = &made->drawn;
        expect_observed(made, subject.claim.public_values, subject.claim.public_count,
                        drawn->stark.alpha.c);
        for (size_t tree = TREE_TRACE; tree < shape->tree_count; tree = next_tree(tree)) {
            const element *next = tree == TREE_TRACE      ? &drawn->stark.alpha
                                  : tree == TREE_QUOTIENT ? &drawn->stark.zeta
                                                          : &drawn->betas[tree];
            expect_observed(made, proof->trees[tree].cap,
                            shape->trees[tree].cap * WEFT_DIGEST_WORDS, next->c);
        }
        expect_observed(made, proof->claims, shape->claims * shape->degree, drawn->batching.c);
        expect_observed(made, proof->final_polynomial, shape->final_length * shape->degree,
                        drawn->indices);
    }
}

/* A prover whose shape differs in one length writes a well-formed proof with that length. */
Test(soundness, lengths_other_than_the_shapes)
{
    forgery *made = honest();
    matrix_shape narrower = *made->shape.trees[TREE_TRACE].matrices;
    table_matrices with_narrower = *made->shape.matrices;
    with_narrower.in[TREE_TRACE] = &narrower;
    narrower.own = --narrower.columns;
    stark_shape shapes[6];
    for (size_t i = 0; i < COUNT(shapes); i++) {
        shapes[i] = made->shape;
    }
    shapes[0].queries = 0;
    shapes[1].final_length--;
    shapes[2].matrices = &with_narrower;
    shapes[3].trees[TREE_TRACE].matrices = &narrower;
    shapes[4].trees[TREE_FRI].cap--;
    shapes[5].tree_count--;
    static const char *const causes[] = {
        "the queries:",   "the final polynomial:", "the opened row:",
        "a queried row:", "a Merkle cap:",         "FRI's commitments:"};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        made->shape = shapes[i];
        expect_rejection(made, causes[i]);
    }
}

/* Arithmetic might take x + p for x, which would give a proof a second encoding. */
Test(soundness, a_value_outside_the_field)
{
    choose(5, WEFT_POSEIDON2_16);
    forgery *made = honest();
    stark_proof *proof = &made->proof;
    uint32_t *words[] = {proof->claims,
                         proof->final_polynomial,
                         proof->query_witness,
                         proof->trees[TREE_TRACE].values,
                         proof->trees[TREE_TRACE].cap,
                         proof->trees[TREE_TRACE].siblings};
    for (size_t i = 0; i < COUNT(words); i++) {
        *words[i] += subject.in.modulus;
        expect_rejection(made, "outside the field");
        *words[i] -= subject.in.modulus;
    }
}

static weft_status verify_strictly(weft_proof proof, const weft_stark_parameters *wanted)
{
    return weft_stark_verify(NULL, subject.air, proof.bytes, proof.size, &subject.claim, wanted,
                             &error);
}

Test(soundness, a_weak_header)
{
    weft_proof proof = forged_bytes(honest());
    require_failure(verify_strictly(proof, NULL), &error, WEFT_REJECTED, "bits of security");
}

Test(soundness, a_header_that_differs_from_what_is_set)
{
    weft_proof proof = forged_bytes(honest());
    require_success(verify_strictly(proof, &parameters), &error);
    parameters.queries++;
    require_failure(verify_strictly(proof, &parameters), &error, WEFT_REJECTED, "queries is 4");
    parameters.queries = WEFT_MAX_QUERIES + 1;
    require_failure(verify_strictly(proof, &parameters), &error, WEFT_INVALID, "queries");
    weft_stark_parameters pinned = weft_stark_defaults();
    pinned.hash = parameters.hash == WEFT_POSEIDON2_24 ? WEFT_POSEIDON2_16 : WEFT_POSEIDON2_24;
    require_failure(verify_strictly(proof, &pinned), &error, WEFT_REJECTED, "trees are not");
}

static void expect_out_of_range(forgery *made, int *parameter, int value, const char *cause)
{
    int before = *parameter;
    *parameter = value;
    expect_rejection(made, cause);
    *parameter = before;
}

Test(soundness, no_queries)
{
    forgery *made = honest();
    made->shape.queries = 0;
    expect_out_of_range(made, &made->shape.parameters.queries, 0, "queries is 0");
}

Test(soundness, parameters_out_of_range)
{
    forgery *made = honest();
    weft_stark_parameters *header = &made->shape.parameters;
    expect_out_of_range(made, &header->queries, WEFT_MAX_QUERIES + 1, "queries is");
    expect_out_of_range(made, &header->log_blowup, 0, "log_blowup is 0");
    expect_out_of_range(made, &header->max_log_arity, 0, "max_log_arity is 0");
    expect_out_of_range(made, &header->max_log_arity, 64, "max_log_arity is 64");
    expect_out_of_range(made, &header->extension_degree, 1, "extension_degree is 1");
    expect_out_of_range(made, &header->query_grinding, 32, "query_grinding is 32");
    expect_out_of_range(made, &header->commit_grinding, 64, "commit_grinding is 64");
    expect_out_of_range(made, &header->transcript, WEFT_POSEIDON2_16, "cannot observe");
    expect_out_of_range(made, &header->log_final_length, 5, "log_final_length is 5");
    header->hash = WEFT_HASH_COUNT;
    expect_rejection(made, "no hash");
}

Test(soundness, a_height_out_of_range)
{
    forgery *made = honest();
    made->shape.tables->log_rows = subject.in.two_adicity;
    expect_rejection(made, "rows are too many");
    made->shape.tables->log_rows = 200;
    expect_rejection(made, "power of two");
}

Test(soundness, another_height_than_the_claimed_one)
{
    size_t rows = subject.trace.rows;
    subject.claim.rows = &rows;
    forgery *made = honest();
    rows *= 2;
    expect_rejection(made, "32 rows, not 64");
}

Test(soundness, another_height_than_the_airs)
{
    static const char text[] = "witness public\nrows 64\ncolumns a\nevery: a = 0\n";
    weft_proof proof = forged_bytes(honest());
    weft_air_destroy(subject.air);
    require_success(weft_air_parse(&subject.air, text, sizeof text - 1, "", &error), &error);
    subject.claim.public_count = 0;
    require_failure(verify(proof), &error, WEFT_REJECTED, "pins it to 64");
}

Test(soundness, other_public_values)
{
    weft_proof proof = forged_bytes(honest());
    uint32_t *first = (uint32_t *)subject.claim.public_values;
    *first += subject.in.modulus;
    require_failure(verify(proof), &error, WEFT_INVALID, "not below the modulus");
    *first -= subject.in.modulus + 1;
    cr_assert_eq(verify(proof), WEFT_REJECTED);
    *first += 1;
    subject.claim.public_count--;
    require_failure(verify(proof), &error, WEFT_INVALID, "public value");
}

Test(soundness, another_seed)
{
    weft_proof proof = forged_bytes(honest());
    parameters.seed = "";
    cr_assert_eq(verify(proof), WEFT_REJECTED);
}

/* The copy has exactly this size, so that a sanitizer sees any read beyond it. */
static void expect_refused(weft_proof proof, size_t size, const char *damage, size_t place)
{
    uint8_t *copy = calloc(size ? size : 1, 1);
    cr_assert(copy);
    memcpy(copy, proof.bytes, size_min(size, proof.size));
    weft_status status = verify((weft_proof){copy, .size = size});
    free(copy);
    REQUIRE(status == WEFT_REJECTED || status == WEFT_INVALID, "status %d after %s %zu",
            (int)status, damage, place);
}

Test(soundness, any_changed_byte)
{
    static const uint8_t changes[] = {0x01, 0x80, 0xff};
    for (weft_hash hash = 0; hash < WEFT_HASH_COUNT; hash++) {
        choose(3, hash);
        parameters.queries = 3;
        parameters.batch_grinding = 0;
        weft_proof proof = forged_bytes(honest());
        for (size_t at = 0; at < proof.size; at++) {
            for (unsigned i = 0; i < (at < HEADER_BYTES ? 255 : COUNT(changes)); i++) {
                uint8_t change = at < HEADER_BYTES ? (uint8_t)(i + 1) : changes[i];
                proof.bytes[at] ^= change;
                expect_refused(proof, proof.size, "a change of byte", at);
                proof.bytes[at] ^= change;
            }
        }
    }
}

Test(soundness, any_other_size)
{
    weft_proof proof = forged_bytes(honest());
    for (size_t size = 0; size < proof.size + 40; size++) {
        if (size != proof.size) {
            expect_refused(proof, size, "resizing to", size);
        }
        if (size < proof.bare_size) {
            cr_assert_neq(weft_stark_verify_bare(NULL, subject.air, proof.bare, size,
                                                 &subject.claim, &parameters, NULL),
                          WEFT_OK);
        }
    }
    proof.size--;
    require_failure(verify(proof), &error, WEFT_INVALID, "ends early");
}

Test(soundness, a_length_with_a_second_spelling)
{
    weft_proof proof = forged_bytes(honest());
    weft_proof padded = {keep(proof.size + 1, 1), .size = proof.size + 1};
    memcpy(padded.bytes, proof.bytes, HEADER_BYTES);
    padded.bytes[HEADER_BYTES] = proof.bare[0] | 0x80;
    memcpy(padded.bytes + HEADER_BYTES + 2, proof.bare + 1, proof.bare_size - 1);
    require_failure(verify(padded), &error, WEFT_INVALID, "malformed length");
}
