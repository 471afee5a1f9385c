/* Honest proofs, and what the prover refuses. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>

#include "tests/pipelines/stark_forger.h"
#include "tests/support/runtime.h"

static const weft_layout plain_layout;

static statement numbered_statement(unsigned index, unsigned most_log_rows)
{
    begin_case();
    random_seed(index);
    note("case %u", index);
    statement_shape shape = {index % WEFT_FIELD_COUNT, random_between(0, most_log_rows),
                             .degree = random_between(1, 3)};
    shape.columns = 1 + random_size(shape.log_rows > 6 ? 4 : 6);
    shape.degree = random_one_in(3) ? random_between(4, 10) : shape.degree;
    return random_statement(shape);
}

static weft_layout layout_number(unsigned index)
{
    return (weft_layout){index % 2, index / 2 % 2};
}

Test(stark, random_statements_are_proved_and_verified)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (unsigned i = 0; i < 200; i++) {
        statement made = numbered_statement(i, 11);
        weft_stark_parameters parameters = random_parameters(&made, i % WEFT_HASH_COUNT);
        weft_proof proof = proof_of(runtime, &made, &parameters, layout_number(i / 6));
        weft_proof_info info;
        weft_error error;
        require_success(verify_leniently(&made, proof, &parameters, &error), &error);
        require_success(weft_stark_verify_bare(&info, made.air, proof.bare, proof.bare_size,
                                               &made.claim, &parameters, &error),
                        &error);
        cr_assert(info.rows[0] == made.trace.rows && info.parameters.queries == parameters.queries);
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtime);
}

Test(stark, the_defaults_verify_at_every_small_height)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 2});
    for (unsigned log_rows = 0; log_rows <= 16; log_rows++) {
        begin_case();
        statement made = random_statement((statement_shape){log_rows % 2, log_rows, 4, 3});
        weft_proof proof = proof_of(runtime, &made, NULL, plain_layout);
        weft_error error;
        require_success(
            weft_stark_verify(NULL, made.air, proof.bytes, proof.size, &made.claim, NULL, &error),
            &error);
        require_success(weft_stark_verify_bare(NULL, made.air, proof.bare, proof.bare_size,
                                               &made.claim, NULL, &error),
                        &error);
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtime);
}

Test(stark, the_bytes_are_those_of_the_reference_prover)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (unsigned i = 0; i < 48; i++) {
        statement made = numbered_statement(i, 5);
        weft_stark_parameters parameters = random_parameters(&made, i % WEFT_HASH_COUNT);
        REQUIRE(same_proof(proof_of(runtime, &made, &parameters, plain_layout),
                           forged_bytes(forge(&made, &parameters, CHEAT_NOT))),
                "the proofs differ");
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtime);
}

Test(stark, the_bytes_do_not_depend_on_cpus_grain_isa_or_layout)
{
    static const int cpus[] = {1, 2, 3, 8, 16};
    static const double grains[] = {0, 1e-6, 1e-8};
    for (unsigned i = 0; i < WEFT_HASH_COUNT; i++) {
        begin_case();
        statement made = random_statement((statement_shape){i % 2, 12 - i, 3 + 17 * i, 2 + i});
        weft_stark_parameters parameters = random_parameters(&made, i);
        parameters.query_grinding = 10;
        weft_proof first = {0};
        unsigned turn = i;
        for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
            for (size_t c = 0; c < COUNT(cpus) && weft_isa_available(isa); c++, turn++) {
                weft_runtime_options options = {cpus[c], 0, isa, .grain = grains[turn % 3]};
                weft_runtime *runtime = runtime_with(options);
                weft_proof proof = proof_of(runtime, &made, &parameters, layout_number(turn));
                first = first.size ? first : proof;
                REQUIRE(same_proof(first, proof), "another proof with %s, %d CPUs and grain %g",
                        weft_isa_name(isa), options.cpus, options.grain);
                weft_runtime_destroy(runtime);
            }
        }
        weft_air_destroy(made.air);
    }
}

typedef struct shared_job {
    weft_stark_prover *prover;
    weft_trace trace;
    weft_stark_claim claim;
    weft_proof expected;
    unsigned matches;
} shared_job;

#define REPEATS 6

static void *prove_repeatedly(void *argument)
{
    shared_job *job = argument;
    for (int i = 0; i < REPEATS; i++) {
        weft_proof proof;
        job->matches += !prove_trace(&proof, job->prover, &job->trace, job->claim, NULL, NULL) &&
                        same_proof(proof, job->expected);
        weft_proof_free(&proof);
    }
    return NULL;
}

Test(stark, threads_share_a_prover)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 2, .grain = 1e-6});
    statement made = random_statement((statement_shape){WEFT_BABYBEAR, 10, 9, 3});
    weft_stark_prover *prover = prover_of(runtime, &made, NULL, plain_layout);
    shared_job jobs[4];
    pthread_t threads[COUNT(jobs)];
    for (size_t i = 0; i < COUNT(jobs); i++) {
        *cell(made.trace, 0, 8) = (uint32_t)i;
        weft_trace own = trace_in(&made, plain_layout);
        own.values = matrix_transposed(matrix_transposed(made.trace)).words;
        jobs[i] = (shared_job){prover, own, made.claim,
                               .expected = proof_of(runtime, &made, NULL, plain_layout)};
    }
    for (size_t i = 0; i < COUNT(jobs); i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, prove_repeatedly, &jobs[i]), 0);
    }
    for (size_t i = 0; i < COUNT(jobs); i++) {
        cr_assert_eq(pthread_join(threads[i], NULL), 0);
        cr_expect_eq(jobs[i].matches, REPEATS);
    }
    weft_stark_prover_destroy(prover);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

static void expect_refusal(weft_stark_prover *prover, weft_trace trace, weft_stark_claim claim,
                           weft_status expected, const char *part)
{
    weft_proof proof;
    weft_error error;
    require_failure(prove_trace(&proof, prover, &trace, claim, NULL, &error), &error, expected,
                    part);
    cr_assert_null(proof.bytes);
}

Test(stark, a_bad_trace_is_named_and_gets_no_proof)
{
    static const char text[] = "field koalabear\nwitness public\ncolumns n square s[9]\n"
                               "transition: n' = n + 1\nevery: square = n^2\n";
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 3, .grain = 1e-7});
    statement made = {ring_of(WEFT_KOALABEAR, 1), .trace = matrix_zero(512, 11)};
    cr_assert_eq(weft_air_parse(&made.air, text, sizeof text - 1, "squares.air", NULL), WEFT_OK);
    for (uint32_t row = 0; row < made.trace.rows; row++) {
        *cell(made.trace, row, 0) = row;
        *cell(made.trace, row, 1) = row * row;
    }
    static const size_t rows[] = {511, 300, 1, 0};
    for (unsigned i = 0; i < COUNT(rows); i++) {
        weft_stark_prover *prover = prover_of(runtime, &made, NULL, layout_number(i));
        *cell(made.trace, rows[i], 1) = 7;
        weft_trace trace = trace_in(&made, layout_number(i));
        char part[100];
        (void)snprintf(part, sizeof part, "fails on row %zu: the left side is 7", rows[i]);
        expect_refusal(prover, trace, made.claim, WEFT_REJECTED, part);
        expect_refusal(prover, trace, made.claim, WEFT_REJECTED, "squares.air:5: constraint 1");

        uint32_t *last = (uint32_t *)&trace.values[trace.rows * trace.columns - 1];
        *last = i % 2 ? UINT32_MAX : made.in.modulus;
        expect_refusal(prover, trace, made.claim, WEFT_INVALID, "row 511, column s[8]");
        *last = 0;
        weft_stark_prover_destroy(prover);
    }
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

Test(stark, inputs_that_do_not_fit_the_prover_are_refused)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    statement made = random_statement((statement_shape){WEFT_BABYBEAR, 4, 4, 2});
    weft_stark_prover *prover = prover_of(runtime, &made, NULL, plain_layout);
    const uint32_t *words = made.trace.words;
    weft_stark_claim claim = made.claim;
    expect_refusal(prover, (weft_trace){words, 9, .columns = 4}, claim, WEFT_INVALID, "but is 9");
    expect_refusal(prover, (weft_trace){words, 16, .columns = 3}, claim, WEFT_INVALID, "3 columns");
    expect_refusal(prover, (weft_trace){NULL, 16, .columns = 4}, claim, WEFT_INVALID, "no values");
    weft_trace trace = trace_in(&made, plain_layout);
    expect_refusal(prover, trace, (weft_stark_claim){0}, WEFT_INVALID, "public value");
    claim.public_values = (uint32_t[]){1, 2};
    expect_refusal(prover, trace, claim, WEFT_REJECTED, "fails on row 0");
    weft_stark_prover_destroy(prover);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}
