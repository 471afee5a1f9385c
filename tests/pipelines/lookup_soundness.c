/* Provers that run the argument on one thing and commit to another, or on what is simply false. */
#include <criterion/criterion.h>
#include <string.h>

#include "pipelines/common/rows.h"
#include "pipelines/lookup/proof.h"
#include "pipelines/lookup/record.h"
#include "tests/support/lookup.h"
#include "tests/support/runtime.h"

#define FIELD WEFT_BABYBEAR

/* The table is (1, 2, 3), (4, 5, 6), (7, 0, 0), and there are three values. Each has one row of
 * padding, and one column. All is canonical, and stacks go column after column. */
typedef struct story {
    uint32_t values[16], table[16], counts[4];
} story;

static const story truth = {
    {4, 7, 4, 4, 5, 0, 5, 5, 6, 0, 6, 6}, {1, 4, 7, 1, 2, 5, 0, 2, 3, 6, 0, 3}, {0, 3, 1, 0}};

static weft_runtime *runtime;
static weft_lookup_table *table;
static lookup_shape shape;
static weft_error error;

static weft_lookup_table *table_ending_in(uint32_t last)
{
    uint32_t rows[] = {1, 2, 3, 4, 5, 6, 7, 0, last};
    return lookup_table_of(FIELD, (matrix){rows, 3, 3}, (weft_layout){0});
}

static void ask_for(unsigned security)
{
    weft_lookup_parameters parameters = {FIELD, WEFT_BLAKE3, security};
    require_success(weft_lookup_shape_of(&shape, table, 3, &parameters, &error), &error);
}

static void set_up(void)
{
    begin_case();
    runtime = runtime_with((weft_runtime_options){.cpus = 1});
    table = table_ending_in(0);
    ask_for(WEFT_DEFAULT_SECURITY);
}

static void tear_down(void)
{
    weft_lookup_table_destroy(table);
    weft_runtime_destroy(runtime);
}

TestSuite(lookup_soundness, .init = set_up, .fini = tear_down);

static weft_view column_of(weft_graph *graph, const uint32_t *canonical, size_t rows)
{
    ring in = ring_of(FIELD, 1);
    matrix words = matrix_montgomery(&in, (matrix){(uint32_t *)canonical, rows, 1});
    return weft_constant(graph, "story", words.words, rows, 1);
}

/* GKR runs on `argued`, with the padding column too. */
static proved_lookup forge(const story *committed, const story *argued)
{
    weft_graph *graph = graph_for(runtime);
    lookup_witness witness = {
        {weft_whir_commit(graph, &shape.openings[SIDE_VALUES].parameters,
                          column_of(graph, committed->values, 16)),
         weft_whir_commit(graph, &shape.openings[SIDE_TABLE].parameters,
                          column_of(graph, committed->counts, 4))},
        {{column_of(graph, argued->values, 16), 2, 4}, {column_of(graph, argued->table, 16), 2, 4}},
        column_of(graph, argued->counts, 4)};
    lookup_views views = weft_lookup_argue(graph, &shape, &witness);
    weft_plan *plan = plan_of(runtime, graph);
    weft_run *run = run_of(plan);
    execute(run);
    weft_proof proof;
    require_success(weft_lookup_collect(&proof, run, &views, &shape, &error), &error);
    proved_lookup made = {.bytes = memcpy(keep(proof.size + 1, 1), proof.bytes, proof.size),
                          .size = proof.size};
    uint32_t root[WEFT_DIGEST_WORDS];
    copy_rows(root, weft_run_read(run, views.roots[SIDE_VALUES]));
    require_success(weft_lookup_commitment(made.outcome.commitment, &shape.parameters, shape.values,
                                           root, &error),
                    &error);
    weft_proof_free(&proof);
    weft_run_close(run);
    weft_plan_destroy(plan);
    return made;
}

static weft_status verify(proved_lookup made)
{
    return weft_lookup_verify(NULL, table, made.outcome.commitment, made.bytes, made.size,
                              WEFT_DEFAULT_SECURITY, &error);
}

static void expect_rejection(proved_lookup made, const char *part)
{
    require_failure(verify(made), &error, WEFT_REJECTED, part);
}

/* Row `row` of the values becomes this one, which is counted as the table's row `counted_as`. */
static story with_row(size_t row, const uint32_t columns[4], size_t counted_as)
{
    story told = truth;
    for (size_t c = 0; c < 4; c++) {
        told.values[4 * c + row] = columns[c];
    }
    told.counts[row == 1 ? 2 : 1]--;
    told.counts[counted_as]++;
    return told;
}

Test(lookup_soundness, the_truth_is_the_librarys_proof)
{
    uint32_t values[] = {4, 5, 6, 7, 0, 0, 4, 5, 6};
    proved_lookup honest;
    require_success(prove_lookup(&honest, runtime, table, (weft_trace){values, 3, .columns = 3},
                                 shape.parameters, &error),
                    &error);
    proved_lookup made = forge(&truth, &truth);
    cr_assert(made.size == honest.size && memcmp(made.bytes, honest.bytes, made.size) == 0);
    require_success(verify(made), &error);
}

Test(lookup_soundness, a_row_outside_the_table)
{
    const uint32_t strangers[][4] = {
        {9, 9, 9, 0}, {0, 0, 0, 0}, /* what padding with zeros would admit */
        {0, 7, 0, 0},               /* a row of the table, shifted */
        {1, 5, 3, 0},               /* each value from its column */
        {3, 2, 1, 0},               /* with the same sum */
        {1, 2, 3, 1},               /* in the padding column */
    };
    for (size_t i = 0; i < COUNT(strangers); i++) {
        for (size_t counted_as = 0; counted_as < 4; counted_as++) {
            /* Row 3 is the values' padding. */
            story told = with_row((i + counted_as) % 4, strangers[i], counted_as);
            expect_rejection(forge(&told, &told), "sums over the values and over the table differ");
        }
    }
}

Test(lookup_soundness, an_argument_about_other_values)
{
    story told = with_row(0, (uint32_t[]){9, 9, 9, 0}, 1);
    expect_rejection(forge(&told, &truth), "other values than the committed");
}

Test(lookup_soundness, an_argument_with_other_multiplicities)
{
    story told = truth;
    told.counts[0] = 5;
    expect_rejection(forge(&told, &truth), "other multiplicities");
}

Test(lookup_soundness, an_argument_about_a_table_with_an_extra_row)
{
    story told = with_row(0, (uint32_t[]){0, 0, 0, 0}, 3);
    told.table[3] = told.table[7] = told.table[11] = 0;
    expect_rejection(forge(&told, &told), "over another table");
}

/* Decodes a proof, has it changed, and encodes it again. */
static proved_lookup altered(proved_lookup made, void (*change)(lookup_proof *))
{
    lookup_proof parts;
    weft_proof proof;
    require_success(
        weft_lookup_decode(&parts, keep(made.size, 1), &shape, made.bytes, made.size, &error),
        &error);
    change(&parts);
    require_success(weft_lookup_encode(&proof, &shape, &parts, &error), &error);
    made.bytes = memcpy(keep(proof.size, 1), proof.bytes, proof.size);
    weft_proof_free(&proof);
    return made;
}

static void change_a_value(lookup_proof *parts)
{
    *parts->openings[SIDE_VALUES].stages[0].leaves ^= 1;
}

static void change_a_count(lookup_proof *parts)
{
    *parts->openings[SIDE_TABLE].stages[0].leaves ^= 1;
}

static void equate_the_sums(lookup_proof *parts)
{
    memcpy(parts->gkr, parts->gkr + NUMERATOR(SIDE_TABLE) * LOOKUP_DEGREE,
           sizeof(uint32_t[2][LOOKUP_DEGREE]));
}

static void zero_the_sums(lookup_proof *parts)
{
    memset(parts->gkr, 0, sizeof(uint32_t[2 * SIDES][LOOKUP_DEGREE]));
}

static void change_the_witness(lookup_proof *parts)
{
    *parts->witness = 1;
}

Test(lookup_soundness, an_opening_of_something_else)
{
    expect_rejection(altered(forge(&truth, &truth), change_a_value), "Merkle path");
    expect_rejection(altered(forge(&truth, &truth), change_a_count), "Merkle path");
}

Test(lookup_soundness, outputs_that_are_made_to_agree)
{
    story told = with_row(0, (uint32_t[]){9, 9, 9, 0}, 1);
    expect_rejection(altered(forge(&told, &told), equate_the_sums), "GKR");
    expect_rejection(altered(forge(&told, &told), zero_the_sums), "GKR");
}

Test(lookup_soundness, work_that_was_not_done)
{
    expect_rejection(altered(forge(&truth, &truth), change_the_witness), "before the fingerprints");
}

Test(lookup_soundness, a_proof_about_another_commitment)
{
    story told = with_row(0, (uint32_t[]){9, 9, 9, 0}, 1);
    proved_lookup made = forge(&truth, &truth);
    made.outcome = forge(&told, &told).outcome;
    expect_rejection(made, "another commitment");

    /* The same stack, as four values. */
    weft_lookup_outcome of_three = forge(&truth, &truth).outcome;
    shape.values.rows = 4;
    made = forge(&truth, &truth);
    require_success(verify(made), &error);
    made.outcome = of_three;
    expect_rejection(made, "another commitment");
}

Test(lookup_soundness, a_weak_proof)
{
    ask_for(80);
    expect_rejection(forge(&truth, &truth), "and 100 are required");
}

Test(lookup_soundness, enough_rows_for_a_count_to_wrap)
{
    proved_lookup made = forge(&truth, &truth);
    uint32_t rows = weft_field_describe(FIELD)->modulus;
    memcpy(made.bytes + offsetof(lookup_header, rows), &rows, sizeof rows);
    expect_rejection(made, "the most are 2^28");
}

static uint32_t first_challenge(const lookup_shape *of)
{
    weft_transcript transcript;
    require_success(weft_lookup_start(&transcript, of, &error), &error);
    return weft_transcript_sample(&transcript);
}

Test(lookup_soundness, the_statement_precedes_every_challenge)
{
    lookup_shape others[] = {shape, shape, shape};
    weft_lookup_table *other = table_ending_in(1);
    others[0].table = other;
    others[1].values.rows++;
    others[2].parameters.security++;
    for (size_t i = 0; i < COUNT(others); i++) {
        cr_assert_neq(first_challenge(&others[i]), first_challenge(&shape));
    }
    weft_lookup_table_destroy(other);
}

Test(lookup_soundness, every_level_is_reached_at_every_size)
{
    weft_lookup_table large = *table;
    large.shape.columns = 1;
    large.shape.log_columns = 0;
    for (unsigned log_rows = 1; log_rows <= WEFT_MAX_VARIABLES; log_rows++) {
        large.shape.log_rows = log_rows;
        weft_lookup_parameters parameters = {log_rows % WEFT_FIELD_COUNT, WEFT_BLAKE3,
                                             log_rows <= 24 && log_rows % 3 == 0 ? 128 : 100};
        require_success(weft_lookup_shape_of(&shape, &large, two_to(log_rows), &parameters, &error),
                        &error);
        cr_assert_geq(shape.bits, parameters.security, "2^%u rows", log_rows);
    }
}

Test(lookup_soundness, any_changed_byte_or_other_size)
{
    proved_lookup made = forge(&truth, &truth);
    for (size_t at = 0; at < made.size; at += at < 96 ? 1 : random_between(1, 8)) {
        uint8_t flip = (uint8_t)(1 << random_between(0, 7));
        made.bytes[at] ^= flip;
        cr_assert(verify(made), "byte %zu", at);
        made.bytes[at] ^= flip;
        cr_assert(verify((proved_lookup){made.outcome, made.bytes, at}));
    }
    made.size++;
    require_failure(verify(made), &error, WEFT_INVALID, "follow the end");
}
