/* Verifying the openings of Goldilocks trees, and what their blocks refuse. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/cli/harness.h"
#include "tests/support/misuse.h"
#include "tests/support/reference/wide.h"
#include "weft/fri.h"
#include "weft/goldilocks.h"

#define P WEFT_GOLDILOCKS_MODULUS

Test(oracle, boojums_permutation)
{
    const uint64_t published[] = {0x5d82c16b87f07f98, 0x3655af22bb2f037d, 0x82c1535dfb4bdf90,
                                  0x4d318cfdafd2378e};
    uint64_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    boojum_permute(counting);
    cr_assert_arr_eq(counting, published, sizeof published);
    for (int turn = 0; turn < 200; turn++) {
        uint64_t *state = wide_random(turn % 2 ? P : UINT64_MAX, 12, 1).values;
        uint64_t expected[12];
        memcpy(expected, state, sizeof expected);
        boojum_permute(expected);
        weft_goldilocks_permute(state);
        cr_assert_arr_eq(state, expected, sizeof expected);
    }
}

static void expect_verdict(weft_goldilocks_commitment tree, weft_goldilocks_opening opening,
                           weft_status status, const char *part)
{
    weft_error error;
    require_failure(weft_goldilocks_verify(&tree, &opening, &error), &error, status, part);
}

/* Leaf 5 of 8, under a cap of 2. The leaf ends in a zero, which the sponge's padding also is. */
Test(oracle_soundness, only_the_true_opening)
{
    uint64_t leaf[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 0};
    weft_goldilocks_digest path[] = {{{1, 2, 3, 4}}, {{5, 6, 7, 8}}};
    weft_goldilocks_digest cap[2] = {0};
    uint64_t lower[8] = {1, 2, 3, 4};
    uint64_t upper[8] = {0, 0, 0, 0, 5, 6, 7, 8};
    boojum_hash(lower + 4, leaf, COUNT(leaf));
    boojum_hash(upper, lower, 8);
    boojum_hash(cap[1].elements, upper, 8);
    const weft_goldilocks_commitment tree = {cap, 2, 8, COUNT(leaf)};
    const weft_goldilocks_opening opening = {5, leaf, COUNT(leaf), path, 2};
    cr_assert_eq(weft_goldilocks_verify(&tree, &opening, NULL), WEFT_OK);

    uint64_t *words[] = {&leaf[0], &leaf[9], &path[0].elements[3], &path[1].elements[0]};
    for (size_t i = 0; i < COUNT(words); i++) {
        *words[i] += 1;
        expect_verdict(tree, opening, WEFT_REJECTED, "does not lead to the cap");
        *words[i] += P - 1;
        expect_verdict(tree, opening, WEFT_REJECTED, "not below the modulus");
        *words[i] -= P;
    }
    for (size_t index = 0; index < 16; index++) {
        weft_goldilocks_opening moved = {index, leaf, COUNT(leaf), path, 2};
        cr_assert_eq(weft_goldilocks_verify(&tree, &moved, NULL),
                     index == 5 ? WEFT_OK : WEFT_REJECTED);
    }
    expect_verdict(tree, (weft_goldilocks_opening){5, leaf, 9, path, 2}, WEFT_REJECTED,
                   "9 elements in place of 10");
    /* A node's children hash as a leaf of eight does. */
    expect_verdict((weft_goldilocks_commitment){cap, 2, 8, 8},
                   (weft_goldilocks_opening){2, lower, 8, path + 1, 1}, WEFT_REJECTED,
                   "1 digests in place of 2");
    expect_verdict((weft_goldilocks_commitment){cap, 2, 1, 10}, opening, WEFT_INVALID,
                   "no fewer leaves");
}

Test(oracle, unsuitable_arguments, .init = misuse_set_up, .fini = misuse_tear_down)
{
    weft_goldilocks_domain_open(misused, WEFT_GOLDILOCKS_MAX_LOG_SIZE + 1);
    expect_refused(WEFT_INVALID, "at most 2^28");
    weft_ntt(misused, weft_goldilocks_domain_open(misused, 3), weft_input(misused, "given", 32, 1));
    expect_refused(WEFT_INVALID, "too small");
    weft_ntt(misused, weft_goldilocks_domain_open(misused, 3), weft_input(misused, "given", 1, 1));
    expect_refused(WEFT_INVALID, "two rows");
    weft_goldilocks_source_open(misused, "given", 3, 1);
    expect_refused(WEFT_INVALID, "power of two");
    weft_extend_source(misused, weft_goldilocks_domain_open(misused, 3),
                       weft_source_open(misused, "given", 4, 2, (weft_layout){0}), 1, 7);
    expect_refused(WEFT_INVALID, "canonical columns");
    weft_opened_matrix opened = {weft_input(misused, "given", 8, 1), 1};
    weft_open(misused, weft_goldilocks_domain_open(misused, 3), &opened, 1,
              weft_input(misused, "zeta", 1, 4), 0);
    expect_refused(WEFT_INVALID, "does not work over Goldilocks");
    weft_hash_rows(misused, weft_goldilocks_hasher_open(misused),
                   weft_input(misused, "given", 3, 1));
    expect_refused(WEFT_INVALID, "two rows");
    weft_view given = weft_input(misused, "given", 8, 1);
    weft_commit_dropping(misused, weft_goldilocks_hasher_open(misused), &given, 1,
                         (weft_tree_shape){0}, WEFT_MAX_DROPPED_LAYERS + 1);
    expect_refused(WEFT_INVALID, "drops from 0");
}

Test(oracle, the_example_commits_queries_and_verifies, .init = cli_enter_folder,
     .fini = cli_leave_folder)
{
    cli_expect(cli_run("'%s'", WEFT_EXAMPLE), 0, "3 openings verify, and the two proofs are equal");
}

Test(oracle, dropped_layers_free_their_memory)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        weft_graph *graph = graph_for(runtime);
        weft_view given = weft_input(graph, "given", 2 << 20, 1);
        weft_commit_dropping(graph, weft_goldilocks_hasher_open(graph), &given, 1,
                             (weft_tree_shape){0}, 6 * i);
        weft_plan *plan = plan_of(runtime, graph);
        bytes[i] = weft_plan_describe(plan)->peak_bytes;
        weft_plan_destroy(plan);
    }
    cr_assert(bytes[0] >= 64 << 20 && bytes[1] < bytes[0] / 50, "%zu and %zu", bytes[0], bytes[1]);
    weft_runtime_destroy(runtime);
}
