/* Honest lookups, and what a prover refuses. */
#include "tests/support/lookup.h"

#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/runtime.h"

static weft_layout random_layout(void)
{
    return (weft_layout){random_one_in(2), random_one_in(2)};
}

static weft_lookup_outcome commitment_to(weft_runtime *runtime, weft_trace values,
                                         weft_lookup_parameters parameters)
{
    weft_lookup_outcome made = {0};
    weft_lookup_prover *prover;
    weft_error error;
    require_success(weft_lookup_prover_create(&prover, runtime, NULL, &values, &parameters, &error),
                    &error);
    require_success(weft_lookup_commit(made.commitment, prover, &values, NULL, &error), &error);
    weft_lookup_prover_destroy(prover);
    return made;
}

static bool same_commitment(weft_lookup_outcome a, weft_lookup_outcome b)
{
    return memcmp(a.commitment, b.commitment, sizeof a.commitment) == 0;
}

Test(lookup, any_shape_layout_and_tiling_gives_one_proof_that_verifies)
{
    weft_runtime *one = runtime_with((weft_runtime_options){.cpus = 1});
    weft_runtime *many = runtime_with((weft_runtime_options){.cpus = 3, .grain = 1e-6});
    for (unsigned seed = 0; seed < 24; seed++) {
        begin_case();
        random_seed(seed);
        weft_lookup_parameters parameters = {seed % WEFT_FIELD_COUNT, seed / 2 % WEFT_HASH_COUNT,
                                             seed % 3 ? WEFT_DEFAULT_SECURITY : 40};
        ring in = ring_of(parameters.field, 1);
        size_t columns = seed == 5 ? WEFT_LOOKUP_MAX_COLUMNS : random_size(3);
        matrix rows = matrix_random(&in, seed < 2 ? 1 : random_size(11), columns);
        matrix values = rows_among(rows, seed == 0 || seed == 5 ? 1 : random_size(11));
        note("seed %u: %zu rows of %zu columns among %zu", seed, values.rows, columns, rows.rows);
        weft_lookup_table *table = lookup_table_of(in.field, rows, random_layout());
        proved_lookup made[2];
        weft_error error;
        for (int i = 0; i < 2; i++) {
            require_success(prove_lookup(&made[i], i ? many : one, table,
                                         lookup_trace(in.field, values, random_layout()),
                                         parameters, &error),
                            &error);
        }
        REQUIRE(made[0].size == made[1].size && !memcmp(made[0].bytes, made[1].bytes, made[0].size),
                "the bytes differ");
        weft_lookup_table_destroy(table);

        table = lookup_table_of(in.field, rows, random_layout());
        weft_lookup_outcome committed =
            commitment_to(one, lookup_trace(in.field, values, random_layout()), parameters);
        REQUIRE(same_commitment(committed, made->outcome), "the commitments differ");
        weft_lookup_info info;
        require_success(weft_lookup_verify(&info, table, committed.commitment, made->bytes,
                                           made->size, parameters.security, &error),
                        &error);
        cr_assert(info.rows == values.rows && info.hash == parameters.hash);
        weft_lookup_table_destroy(table);
    }
    weft_runtime_destroy(one);
    weft_runtime_destroy(many);
}

/* Each of these pads, or stacks, to the same table as another. */
Test(lookup, the_commitment_binds_the_shape)
{
    begin_case();
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    uint32_t sevens[8] = {7, 7, 7, 7, 7, 7, 7, 7};
    uint32_t zeros[8] = {0};
    const matrix shapes[] = {{sevens, 3, 1}, {sevens, 4, 1}, {sevens, 2, 2}, {sevens, 1, 2},
                             {zeros, 2, 3},  {zeros, 2, 4},  {zeros, 8, 1}};
    weft_lookup_outcome made[COUNT(shapes)];
    for (size_t i = 0; i < COUNT(shapes); i++) {
        made[i] = commitment_to(runtime, lookup_trace(WEFT_BABYBEAR, shapes[i], (weft_layout){0}),
                                weft_lookup_defaults());
        for (size_t earlier = 0; earlier < i; earlier++) {
            cr_assert_not(same_commitment(made[i], made[earlier]), "%zu and %zu", earlier, i);
        }
    }
    weft_runtime_destroy(runtime);
}

Test(lookup, a_prover_names_what_it_refuses)
{
    begin_case();
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_lookup_parameters parameters = weft_lookup_defaults();
    uint32_t modulus = weft_field_describe(parameters.field)->modulus;
    uint32_t rows[] = {1, 2, 3, 4, 5, 6};
    weft_lookup_table *table =
        lookup_table_of(parameters.field, (matrix){rows, 3, 2}, (weft_layout){0});
    struct {
        uint32_t words[6];
        size_t rows, columns;
        weft_status status;
        const char *part;
    } cases[] = {
        {{3, 4, 0, 0, 9, 9},
         3,
         2,
         WEFT_REJECTED,
         "row 1 (counted from 0) is not in the table: 0, 0"},
        {{1, 2, 5, 6, 1, 4}, 3, 2, WEFT_REJECTED, "row 2"},
        {{2, 1}, 1, 2, WEFT_REJECTED, "row 0"},
        {{1, 2, 3, modulus + 4}, 2, 2, WEFT_INVALID, "row 1, column 1 of the values"},
        {{1, 2, 3}, 1, 3, WEFT_INVALID, "have 3 columns, and the table has 2"},
        {{0}, 0, 2, WEFT_INVALID, "0 rows"},
        {{0}, ((size_t)1 << 29) + 1, 2, WEFT_INVALID, "the most are 2^29"},
    };
    weft_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        proved_lookup made;
        weft_trace values = {cases[i].words, cases[i].rows, .columns = cases[i].columns};
        require_failure(prove_lookup(&made, runtime, table, values, parameters, &error), &error,
                        cases[i].status, cases[i].part);
        cr_assert_eq(made.size, 0);
    }
    weft_lookup_table_destroy(table);
    rows[4] = modulus;
    require_failure(weft_lookup_table_create(&table, parameters.field,
                                             &(weft_trace){rows, 3, .columns = 2}, &error),
                    &error, WEFT_INVALID, "row 2, column 0 of the table");
    weft_runtime_destroy(runtime);
}
