/* Bad arguments of the blocks fail the graph, and a failed graph passes through every block. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/misuse.h"
#include "weft/commit.h"
#include "weft/fri.h"
#include "weft/quotient.h"
#include "weft/transcript.h"

TestSuite(block_errors, .init = misuse_set_up, .fini = misuse_tear_down);

#define EXPECT_INVALID(call, part) ((void)(call), expect_refused(WEFT_INVALID, part))

static const weft_round_constants standard;
static const weft_layout layout;
static const weft_view none;

static weft_view given(size_t rows, size_t columns)
{
    return weft_input(misused, "given", rows, columns);
}

static weft_domain *domain(void)
{
    return weft_domain_open(misused, WEFT_KOALABEAR, 4);
}

static const weft_hasher *hasher(void)
{
    return weft_hasher_open(misused, WEFT_KOALABEAR, WEFT_BLAKE3, standard);
}

static const weft_tree *commit_two(size_t rows, size_t other_rows, weft_tree_shape shape)
{
    return weft_commit(misused, hasher(), (weft_view[]){given(rows, 1), given(other_rows, 2)}, 2,
                       shape);
}

static const weft_opening *open_two(size_t other_rows, unsigned points, weft_view zeta)
{
    weft_opened_matrix opened[] = {{given(8, 1), 1}, {given(other_rows, 2), points}};
    return weft_open(misused, domain(), opened, 2, zeta, 0);
}

static const weft_channel *channel(weft_view initial)
{
    return weft_channel_open(misused, &(weft_transcript_config){0}, initial);
}

/* Of one column and one public value. The node is the second, and `root` is the constraint. */
static weft_view quotient_of(weft_node node, uint32_t root, weft_view alpha, unsigned log_rows)
{
    weft_node nodes[] = {{.operation = WEFT_NODE_COLUMN}, node};
    weft_circuit circuit = {WEFT_KOALABEAR, nodes, 2, &root, 1};
    return weft_quotient(misused, domain(),
                         (weft_constraints){&circuit, given(1, 1), .alpha = alpha}, given(8, 1),
                         log_rows);
}

static const weft_node sum = {.operation = WEFT_NODE_ADD};

Test(block_errors, transforms)
{
    EXPECT_INVALID(weft_domain_open(misused, WEFT_FIELD_COUNT, 1), "unknown field");
    EXPECT_INVALID(weft_domain_open(misused, WEFT_KOALABEAR, 25), "no subgroup");
    EXPECT_INVALID(weft_ntt(misused, NULL, given(8, 1)), "needs a domain");
    EXPECT_INVALID(weft_ntt(misused, domain(), given(12, 1)), "power of two");
    EXPECT_INVALID(weft_ntt(misused, domain(), none), "power of two");
    EXPECT_INVALID(weft_inverse_ntt(misused, domain(), given(32, 1)), "too small");
    EXPECT_INVALID(weft_extend(misused, domain(), given(8, 1), 2, 1), "too small");
    EXPECT_INVALID(weft_extend(misused, domain(), given(8, 1), 64, 1), "too small");
    EXPECT_INVALID(weft_extend(misused, domain(), given(8, 1), 1, 0), "shift");
    EXPECT_INVALID(weft_extend(misused, domain(), given(8, 1), 1, 0x7f000001), "shift");
    EXPECT_INVALID(weft_extend_coset(misused, domain(), given(4, 1), given(8, 1), 0), "no shorter");
    EXPECT_INVALID(weft_extend_coset(misused, domain(), given(8, 2), given(8, 1), 0), "as wide");
    EXPECT_INVALID(weft_extend_coset(misused, domain(), given(8, 1), given(8, 1), 2), "too small");
    EXPECT_INVALID(weft_extend_coset(misused, domain(), given(8, 1), given(8, 1), SIZE_MAX),
                   "too small");
    EXPECT_INVALID(weft_source_open(misused, "source", 12, 1, layout), "power of two");
    EXPECT_INVALID(weft_source_open(misused, "source", 8, 0, layout), "a column");
    EXPECT_INVALID(weft_load(misused, WEFT_BABYBEAR, (weft_source){given(2, 2), 4, 2, layout}),
                   "the source");
}

Test(block_errors, an_isa_that_the_cpu_lacks)
{
    weft_machine machine = *weft_graph_machine(misused);
    machine.isa = weft_isa_available(WEFT_ISA_NEON) ? WEFT_ISA_AVX2 : WEFT_ISA_NEON;
    weft_graph_destroy(misused);
    misused = weft_graph_create(&machine);
    EXPECT_INVALID(hasher(), "cannot run");
}

Test(block_errors, commitments)
{
    weft_poseidon2_constants large = {.partial[5] = 0x7f000001};
    weft_tree_shape plain = {0};
    EXPECT_INVALID(weft_hasher_open(misused, WEFT_BABYBEAR, WEFT_HASH_COUNT, standard), "unknown");
    EXPECT_INVALID(weft_hasher_open(misused, WEFT_KOALABEAR, WEFT_POSEIDON2_24,
                                    (weft_round_constants){.width_16 = &large}),
                   "round constant");
    EXPECT_INVALID(weft_hash_rows(misused, NULL, given(1, 1)), "needs a hasher");
    EXPECT_INVALID(weft_hash_rows(misused, hasher(), none), "a matrix");
    EXPECT_INVALID(weft_commit(misused, hasher(), NULL, 0, plain), "from 1 to");
    EXPECT_INVALID(weft_commit(misused, hasher(), NULL, WEFT_MAX_MATRICES + 1, plain), "from 1 to");
    EXPECT_INVALID(commit_two(8, 6, plain), "power of two");
    EXPECT_INVALID(commit_two(8, 2, (weft_tree_shape){0, 2}), "rows of a leaf");
    EXPECT_INVALID(commit_two(8, 2, (weft_tree_shape){2, 0}), "fewer leaves");
    EXPECT_INVALID(commit_two(1024, 1024, (weft_tree_shape){0, 9}), "too many rows");
    EXPECT_INVALID(weft_query(misused, NULL, given(1, 1), 0), "needs a tree");
    EXPECT_INVALID(weft_query(misused, commit_two(8, 2, plain), given(1, 2), 0), "a column");
    EXPECT_INVALID(weft_query(misused, commit_two(8, 2, plain), given(1, 1), 32), "shift");
}

Test(block_errors, fri)
{
    EXPECT_INVALID(weft_invert(misused, WEFT_BABYBEAR, given(4, 3)), "1, 4 or 5");
    EXPECT_INVALID(weft_powers(misused, WEFT_BABYBEAR, given(2, 4), 3), "one row");
    EXPECT_INVALID(weft_powers(misused, WEFT_BABYBEAR, given(1, 4), SIZE_MAX), "count");
    EXPECT_INVALID(weft_fold(misused, domain(), given(8, 4), given(1, 5), 1), "beta");
    EXPECT_INVALID(weft_fold(misused, domain(), given(8, 4), given(1, 4), 0), "arity");
    EXPECT_INVALID(weft_fold(misused, domain(), given(8, 4), given(1, 4), 4), "arity");
    EXPECT_INVALID(weft_open(misused, domain(), NULL, 0, given(1, 4), 0), "needs a matrix");
    EXPECT_INVALID(open_two(8, 1, given(1, 3)), "4 or 5");
    EXPECT_INVALID(open_two(4, 1, given(1, 4)), "one height");
    EXPECT_INVALID(open_two(8, 0, given(1, 4)), "1 or 2 points");
    EXPECT_INVALID(open_two(8, 3, given(1, 4)), "1 or 2 points");
    EXPECT_INVALID(weft_opening_reduce(misused, open_two(8, 2, given(1, 4)), given(1, 5), 1),
                   "alpha");
    EXPECT_INVALID(weft_opening_reduce(misused, open_two(8, 2, given(1, 4)), given(1, 4), 2),
                   "too small");
}

Test(block_errors, circuits)
{
    static const weft_node faults[] = {{WEFT_NODE_CONSTANT, 0x7f000001, 0},
                                       {WEFT_NODE_PUBLIC, 1, 0},
                                       {WEFT_NODE_COLUMN, 1, 0},
                                       {WEFT_NODE_NEXT, 1, 0},
                                       {WEFT_NODE_ADD, 0, 1},
                                       {WEFT_NODE_MUL, 2, 0},
                                       {WEFT_NODE_MUL + 50, 0, 0}};
    quotient_of(sum, 1, given(1, 4), 2);
    cr_assert_eq(weft_graph_status(misused, NULL), WEFT_OK);
    for (size_t i = 0; i < COUNT(faults); i++) {
        EXPECT_INVALID(quotient_of(faults[i], 1, given(1, 4), 2), "quotient: ");
    }
    EXPECT_INVALID(quotient_of(sum, 2, given(1, 4), 2), "quotient: ");
    EXPECT_INVALID(quotient_of(sum, 1, given(1, 3), 2), "4 or 5");
    EXPECT_INVALID(quotient_of(sum, 1, given(1, 4), 99), "shorter than the trace");
    EXPECT_INVALID(weft_violations(misused, domain(), (weft_constraints){0}, given(8, 1)),
                   "a circuit");
}

Test(block_errors, channels)
{
    EXPECT_INVALID(channel(given(3, 1)), "shape");
    EXPECT_INVALID(weft_observe(misused, NULL, given(1, 1)), "needs a channel");
    EXPECT_INVALID(weft_sample_indices(misused, channel(none), 1, 31), "30 bits");
    EXPECT_INVALID(weft_grind(misused, channel(none), WEFT_MAX_GRINDING_BITS + 1), "at most");
}

Test(block_errors, a_failed_graph_passes_through_every_block)
{
    weft_view values = given(8, 4);
    weft_view challenge = given(1, 4);
    weft_domain *early = domain();
    const weft_tree *tree = commit_two(8, 2, (weft_tree_shape){0});
    const weft_opening *opening = open_two(8, 2, challenge);
    const weft_channel *started = channel(none);
    weft_source source = weft_source_open(misused, "source", 8, 1, layout);
    weft_graph_fail(misused, WEFT_EXHAUSTED, "the first fault");
    weft_view results[] = {
        weft_ntt(misused, early, values),
        weft_extend(misused, early, values, 1, 1),
        weft_extend_source(misused, early, source, 1, 1).values,
        weft_load(misused, WEFT_BABYBEAR, source).values,
        weft_hash_rows(misused, hasher(), values),
        weft_tree_cap(commit_two(8, 2, (weft_tree_shape){0})),
        weft_query(misused, tree, weft_columns(values, 0, 1), 0).values,
        weft_invert(misused, WEFT_BABYBEAR, values),
        weft_fold(misused, early, values, challenge, 1),
        weft_opening_claims(open_two(8, 2, challenge)),
        weft_opening_reduce(misused, opening, challenge, 1),
        quotient_of(sum, 1, challenge, 2),
        weft_channel_state(channel(none)),
        weft_sample(misused, started, 1, 4),
        weft_grind(misused, started, 4),
    };
    for (size_t i = 0; i < COUNT(results); i++) {
        cr_expect_eq(results[i].buffer, 0, "block %zu gives a view", i);
    }
    expect_refused(WEFT_EXHAUSTED, "the first fault");
}

Test(block_errors, a_host_transcript_refuses_impossible_states_and_seeds)
{
    static const weft_transcript_state states[] = {{.bytes = {.length = 32, .available = 33}},
                                                   {.bytes = {.length = 33, .available = 1}},
                                                   {.duplex = {.observed = 8}},
                                                   {.duplex = {.available = 9}},
                                                   {.duplex = {.observed = 1, .available = 1}},
                                                   {.duplex = {.sponge[15] = 0x78000001}}};
    weft_transcript *transcript;
    weft_error error;
    weft_transcript_config config = {.hash = WEFT_HASH_COUNT};
    require_failure(weft_transcript_create(&transcript, &config, &error), &error, WEFT_INVALID,
                    "unknown");
    for (size_t i = 0; i < COUNT(states); i++) {
        config.hash = i < 2 ? WEFT_BLAKE3 : WEFT_POSEIDON2_16;
        require_success(weft_transcript_create(&transcript, &config, &error), &error);
        require_failure(weft_transcript_import(transcript, &states[i], &error), &error,
                        WEFT_INVALID, "that state");
        if (config.hash != WEFT_BLAKE3) {
            static const uint32_t seed[] = {1, 0x78000001};
            require_failure(weft_transcript_seed(transcript, seed, i % 2 ? 5 : 8, &error), &error,
                            WEFT_INVALID, "byte 4");
        }
        uint32_t after[WEFT_TRANSCRIPT_WORDS];
        weft_transcript_export((weft_transcript_state *)after, transcript);
        cr_expect(memcmp(after, (uint32_t[WEFT_TRANSCRIPT_WORDS]){0}, sizeof after) == 0);
        weft_transcript_destroy(transcript);
    }
}
