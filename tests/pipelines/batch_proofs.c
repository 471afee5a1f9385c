/* Several tables, lookups, hiding, and the prover's plans. */
#include <criterion/criterion.h>
#include <pthread.h>

#include "tests/pipelines/stark_forger.h"
#include "tests/support/batch.h"
#include "tests/support/runtime.h"

static const weft_layout plain_layout;
static weft_error error;

/* A secret one has the fewest rows that hide a few queries. */
static statement numbered_batch(weft_stark_parameters *parameters, unsigned index, bool secret,
                                unsigned span)
{
    static const char *const extras[] = {"", "degree 4", "lookup degree 9", "open next"};
    begin_case();
    random_seed(index);
    note("case %u", index);
    unsigned least = secret ? 5 : 0;
    batch_shape shape = {index % WEFT_FIELD_COUNT, .secret = secret, .more = RANDOM_ITEM(extras)};
    for (size_t t = 0; t < BATCH_TABLES; t++) {
        shape.log_rows[t] = random_between(t == 2       ? shape.log_rows[0]
                                           : t || least ? least
                                                        : 1,
                                           least + span);
    }
    statement made = batch_statement(shape);
    *parameters = random_parameters(&made, index / 2 % WEFT_HASH_COUNT);
    parameters->log_final_length = random_one_in(2) ? 0 : WEFT_AUTO;
    parameters->cap_height = random_one_in(2) ? 1 : WEFT_AUTO;
    parameters->lookup_grinding = (int)random_between(0, 3);
    if (secret) {
        parameters->queries = (int)random_between(1, 6);
        parameters->random_codewords = (int)random_between(5, 7);
        parameters->salts = (int)random_between(4, 6);
    }
    return made;
}

static weft_status verify_by_default(const statement *of, weft_proof proof)
{
    return weft_stark_verify(NULL, of->air, proof.bytes, proof.size, &of->claim, NULL, &error);
}

Test(batch, random_batches_are_proved_and_verified)
{
    weft_runtime *runtimes[] = {runtime_with((weft_runtime_options){.cpus = 1}),
                                runtime_with((weft_runtime_options){.cpus = 3, .grain = 1e-6})};
    for (unsigned i = 0; i < 48; i++) {
        weft_stark_parameters parameters;
        statement made = numbered_batch(&parameters, i, i % 3 == 0, i % 3 ? 10 : 4);
        weft_proof proof =
            proof_of(runtimes[i % 4 == 1], &made, &parameters, (weft_layout){i % 2, i / 2 % 2});
        weft_proof_info info;
        require_success(verify_leniently(&made, proof, &parameters, &error), &error);
        require_success(weft_stark_verify_bare(&info, made.air, proof.bare, proof.bare_size,
                                               &made.claim, &parameters, &error),
                        &error);
        cr_assert_arr_eq(info.rows, heights_of(&made), BATCH_TABLES * sizeof(size_t));
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtimes[0]);
    weft_runtime_destroy(runtimes[1]);
}

Test(batch, the_bytes_are_those_of_the_reference_prover)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (unsigned i = 0; i < 12; i++) {
        weft_stark_parameters parameters;
        statement made = numbered_batch(&parameters, i, false, 4);
        REQUIRE(same_proof(proof_of(runtime, &made, &parameters, plain_layout),
                           forged_bytes(forge(&made, &parameters, CHEAT_NOT))),
                "the proofs differ");
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtime);
}

static void expect_message(weft_runtime *runtime, const statement *of, const char *part)
{
    weft_witness witness = witness_of(of, plain_layout);
    weft_stark_prover *prover = prover_of(runtime, of, NULL, plain_layout);
    weft_proof proof;
    require_failure(weft_air_check(runtime, of->air, &witness, NULL, &error), &error, WEFT_REJECTED,
                    part);
    require_failure(weft_stark_prove(&proof, prover, &witness, NULL, &error), &error, WEFT_REJECTED,
                    part);
    weft_stark_prover_destroy(prover);
}

Test(batch, a_fault_is_named_with_its_table_and_row)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    statement made = batch_statement((batch_shape){WEFT_BABYBEAR, {8, 8, 9, 8}, .secret = true});
    weft_witness witness = witness_of(&made, plain_layout);
    require_success(weft_air_check(runtime, made.air, &witness, NULL, &error), &error);

    memcpy(cell(made.others[1], 3, 0), (uint32_t[]){5, 6, 2}, 3 * sizeof(uint32_t));
    expect_message(runtime, &made,
                   "`receive pairs (key, side) * used` fails on row 3 of table pairs");
    *cell(made.others[1], 3, 2) = 1;
    expect_message(
        runtime, &made,
        "batch.air:23: bus pairs is unbalanced: the tuple (5, 6) on row 3 of table pairs "
        "is received or provided 1 time more than it is sent");
    *cell(made.others[1], 3, 2) = 0;

    uint32_t *row = cell(made.trace, 6, 0);
    memcpy(row, (uint32_t[]){300, 90000, 0, 0, 0}, USER_COLUMNS * sizeof *row);
    expect_message(
        runtime, &made,
        "bus range is unbalanced: the tuple (300) on row 5 of table user is sent 3 times");
    row[USER_LEFT] = row[USER_RIGHT] = 1;
    expect_message(runtime, &made, "fails on row 6 of table user: the left side is 2");
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

typedef struct shared_job {
    weft_stark_prover *prover;
    weft_witness witness;
    weft_proof expected;
    unsigned matches;
} shared_job;

static void *prove_thrice(void *argument)
{
    shared_job *job = argument;
    for (int i = 0; i < 3; i++) {
        weft_proof proof;
        job->matches += !weft_stark_prove(&proof, job->prover, &job->witness, NULL, NULL) &&
                        same_proof(proof, job->expected);
        weft_proof_free(&proof);
    }
    return NULL;
}

Test(batch, a_prover_keeps_one_key_and_few_plans)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 2, .grain = 1e-5});
    batch_shape shape = {WEFT_KOALABEAR, .log_rows = {4, 6, 9, 3}};
    statement made = batch_statement(shape);
    weft_stark_prover *prover = prover_of(runtime, &made, NULL, plain_layout);
    weft_stark_prover_keep(prover, 2);
    shared_job jobs[5];
    pthread_t threads[COUNT(jobs)];
    for (size_t i = 0; i < COUNT(jobs); i++, shape.log_rows[0]++) {
        statement own = batch_traces(made.air, shape);
        jobs[i] = (shared_job){prover, witness_of(&own, plain_layout),
                               proof_of(runtime, &own, NULL, plain_layout), 0};
        prove_thrice(&jobs[i]);
    }
    weft_stark_prover_info info = weft_stark_prover_describe(prover);
    cr_assert(info.plans_made == COUNT(jobs) && info.plans_kept == 2 && info.keys_made == 1);
    for (size_t i = 0; i < COUNT(jobs); i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, prove_thrice, &jobs[i]), 0);
    }
    for (size_t i = 0; i < COUNT(jobs); i++) {
        cr_assert_eq(pthread_join(threads[i], NULL), 0);
        cr_expect_eq(jobs[i].matches, 6);
    }
    info = weft_stark_prover_describe(prover);
    cr_assert(info.plans_kept == 2 && info.keys_made == 1);
    weft_stark_prover_destroy(prover);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

/* Proves with one plan, and reads the proof back as a verifier would. Free its storage. */
static void prove_and_read(forgery *read, weft_stark_prover *prover, const statement *of)
{
    weft_witness witness = witness_of(of, plain_layout);
    weft_proof proof;
    weft_stark_key key;
    require_success(weft_stark_prove(&proof, prover, &witness, NULL, &error), &error);
    require_success(verify_by_default(of, proof), &error);
    require_success(
        weft_proof_decode(&read->proof, &read->shape, proof.bare, proof.bare_size, &error), &error);
    require_success(weft_stark_prover_key(&key, prover, heights_of(of), &error), &error);
    read->proof.trees[TREE_PREPROCESSED].cap = (uint32_t *)key.cap;
    require_success(weft_draw_challenges(&read->drawn, &read->shape, &read->proof,
                                         of->claim.public_values, &error),
                    &error);
    weft_proof_free(&proof);
}

static size_t zeros_among(const uint32_t *words, size_t count)
{
    size_t zeros = 0;
    while (count--) {
        zeros += !words[count];
    }
    return zeros;
}

/* Unmasked, the columns of zeros, their sums, their quotients and their totals would all be zeros.
 */
Test(hiding, nothing_of_a_trace_of_zeros_shows)
{
    static const char text[] = "table a\ncolumns v m\nevery: v' = v^3\nsend bus (v) * m\n"
                               "table b\ncolumns w k\nreceive bus (w) * k\n"
                               "table c\ncolumns x n\nreceive bus (x) * n\n";
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    matrix others[] = {matrix_zero(512, 2), matrix_zero(256, 2)};
    statement made = {ring_of(WEFT_BABYBEAR, 1), .trace = matrix_zero(256, 2), .others = others};
    require_success(weft_air_parse(&made.air, text, sizeof text - 1, "zeros.air", &error), &error);
    weft_stark_prover *prover = prover_of(runtime, &made, NULL, plain_layout);
    weft_stark_parameters defaults = weft_stark_defaults();
    forgery *read = keep(2, sizeof *read);
    const stark_shape *shape = &read->shape;
    require_success(weft_shape_create(&read->shape, made.air, heights_of(&made), &defaults, &error),
                    &error);
    read[1].shape = *shape;
    for (int i = 0; i < 2; i++) {
        const stark_proof *proof = &read[i].proof;
        prove_and_read(&read[i], prover, &made);
        cr_assert_eq(zeros_among(proof->claims, shape->claims * shape->degree), 0);
        cr_assert_eq(zeros_among(proof->totals, (size_t)3 * shape->degree), 0);
        for (size_t tree = 0; tree < shape->tree_count; tree++) {
            size_t words = shape->queries * weft_sent_words(shape, tree);
            cr_assert_leq(zeros_among(proof->trees[tree].values, words), 1, "tree %zu", tree);
        }
    }
    /* These two trees depend on no challenge, so they differ by their masks alone. */
    for (size_t tree = TREE_RANDOM; tree <= TREE_TRACE; tree++) {
        cr_assert_arr_neq(read[0].proof.trees[tree].cap, read[1].proof.trees[tree].cap, 32);
    }
    cr_assert_eq(weft_stark_prover_describe(prover).plans_made, 1);
    free(read[0].proof.storage);
    free(read[1].proof.storage);
    weft_shape_destroy(&read->shape);
    weft_stark_prover_destroy(prover);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

Test(hiding, a_short_table_gets_parameters_that_mask_it_or_is_refused)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (unsigned log_rows = 3; log_rows <= 9; log_rows++) {
        begin_case();
        statement made =
            batch_statement((batch_shape){WEFT_BABYBEAR, {log_rows, 8, 9, 8}, .secret = true});
        weft_stark_parameters chosen = weft_stark_defaults();
        weft_status status = weft_stark_resolve(&chosen, NULL, made.air, heights_of(&made), &error);
        if (log_rows < 6) {
            require_failure(status, &error, WEFT_INVALID, "table user: ");
            require_failure(status, &error, WEFT_INVALID, "64 rows would do");
        } else {
            require_success(status, &error);
            cr_assert_leq(2 * (chosen.queries + 2 * chosen.extension_degree), 1 << log_rows);
            cr_assert_eq(chosen.log_blowup == 1, log_rows >= 8);
            require_success(verify_by_default(&made, proof_of(runtime, &made, NULL, plain_layout)),
                            &error);
            chosen.queries = 1 << (log_rows - 1);
            require_failure(weft_stark_resolve(&chosen, NULL, made.air, heights_of(&made), &error),
                            &error, WEFT_INVALID, "too few to hide");
        }
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtime);
}

Test(batch, the_proven_level_can_be_asked_for)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    statement made = batch_statement((batch_shape){WEFT_BABYBEAR, .log_rows = {8, 8, 9, 6}});
    weft_stark_parameters proven = weft_stark_defaults();
    proven.proven = true;
    weft_proof weak = proof_of(runtime, &made, NULL, plain_layout);
    require_failure(
        weft_stark_verify(NULL, made.air, weak.bytes, weak.size, &made.claim, &proven, &error),
        &error, WEFT_REJECTED, "bits of proven security");
    weft_proof strong = proof_of(runtime, &made, &proven, plain_layout);
    require_success(
        weft_stark_verify(NULL, made.air, strong.bytes, strong.size, &made.claim, &proven, &error),
        &error);
    weft_security level;
    require_success(weft_stark_resolve(&proven, &level, made.air, heights_of(&made), &error),
                    &error);
    cr_assert_eq(level.proven, WEFT_DEFAULT_SECURITY);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

/* The fingerprints of 2^24 rows of tuples are worth 124 - 24 - log2(9 (2 + 2)) bits, or 94.8. */
Test(batch, the_level_counts_the_lookups)
{
    statement made = batch_statement((batch_shape){WEFT_BABYBEAR, .log_rows = {1, 8, 1, 1}});
    const size_t rows[] = {1 << 24, 256, 256, 256};
    weft_stark_parameters parameters = weft_stark_defaults();
    weft_security level;
    require_success(weft_stark_resolve(&parameters, &level, made.air, rows, &error), &error);
    cr_assert(parameters.extension_degree == 4 && parameters.lookup_grinding == 6);
    parameters.security = parameters.lookup_grinding = 0;
    require_success(weft_stark_resolve(&parameters, &level, made.air, rows, &error), &error);
    cr_assert_eq(level.conjectured, 94);
    weft_air_destroy(made.air);
}

/* These queries are too few for unique decoding, and the shortest list at a rate of 1/4 has 7
 * traces. So of the same 94.8 bits, 92.0 are proven. */
Test(batch, the_proven_level_counts_the_lookups_for_each_trace_of_the_list)
{
    statement made = batch_statement((batch_shape){WEFT_BABYBEAR, .log_rows = {1, 8, 1, 1}});
    const size_t rows[] = {1 << 24, 256, 256, 256};
    weft_stark_parameters parameters = {.extension_degree = 4,
                                        .log_blowup = 2,
                                        .max_log_arity = 1,
                                        .queries = 110,
                                        .ood_grinding = 26,
                                        .batch_grinding = 26,
                                        .commit_grinding = 26,
                                        .query_grinding = 10};
    weft_security level;
    require_success(weft_stark_resolve(&parameters, &level, made.air, rows, &error), &error);
    cr_assert_eq(level.conjectured, 94);
    cr_assert_eq(level.proven, 92);
    weft_air_destroy(made.air);
}
