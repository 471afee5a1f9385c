/* Lattice rings: their parameters, and their operations on the caller's polynomials. */
#include "tests/support/lattice.h"

#include <criterion/criterion.h>
#include <string.h>

#include "kernels/modular.h"
#include "tests/support/misuse.h"

static const uint64_t two_primes[] = {RINGTAIL_PRIME, LARGEST_PRIME};

Test(lattice, ringtails_published_values)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_ring *made = ring_with(256, two_primes, 1);
    cr_assert_eq(weft_ring_describe(made)->roots[0], 182013311964515);
    ring_call call = random_call(made, (weft_ring_batch){WEFT_RING_NTT, .count = 1});
    memset(call.operands[0][0], 0, 256 * sizeof(uint64_t));
    call.operands[0][0][1] = 1;
    const uint64_t expected[] = {182013311964515, 99461664765086, 206186928376283};
    cr_assert_arr_eq(results_of(&call, runtime).values, expected, sizeof expected);
    weft_ring_destroy(made);
    weft_runtime_destroy(runtime);
}

Test(lattice, primes_and_their_roots)
{
    for (uint64_t candidate = 0; candidate < 3000; candidate++) {
        uint64_t divisor = 2;
        while (divisor < candidate && candidate % divisor) {
            divisor++;
        }
        cr_assert_eq(weft_is_prime(candidate), divisor == candidate);
        if (divisor != candidate || candidate < 7) {
            continue;
        }
        uint64_t found = weft_primitive_root(candidate, 3);
        for (uint64_t root = 3; root <= found; root++) {
            uint64_t order = 1;
            for (uint64_t power = root; power != 1; power = power * root % candidate) {
                order++;
            }
            cr_assert_eq(order == candidate - 1, root == found);
        }
    }
    /* A strong pseudoprime to the first nine primes. */
    cr_assert_not(weft_is_prime(UINT64_C(3825123056546413051)));
}

static void expect_unsuitable(size_t degree, const uint64_t *moduli, size_t count, const char *part)
{
    weft_ring *made;
    weft_error error;
    require_failure(weft_ring_create(&made, degree, moduli, count, &error), &error, WEFT_INVALID,
                    part);
    cr_assert_null(made);
}

Test(lattice, unsuitable_parameters)
{
    expect_unsuitable(8, two_primes, 1, "degree 8 is not a power of two from 16 to 65536");
    expect_unsuitable(48, two_primes, 1, "degree 48");
    expect_unsuitable(1 << 17, two_primes + 1, 1, "degree 131072");
    expect_unsuitable(512, two_primes, 2, "281474976729601 is not 1 modulo 1024");
    expect_unsuitable(16, (uint64_t[]){97, 33}, 2, "33 is not prime");
    expect_unsuitable(16, (uint64_t[]){1}, 1, "1 is not prime");
    expect_unsuitable(16, (uint64_t[]){97, 193, 97}, 3, "97 is given twice");
    expect_unsuitable(16, (uint64_t[]){wide_prime(1ULL << 61, 32, true)}, 1, "has 62 bits");
    expect_unsuitable(16, two_primes, 0, "from 1 to 128 moduli");
    expect_unsuitable(16, two_primes, WEFT_RING_MAX_MODULI + 1, "from 1 to 128 moduli");
}

Test(lattice, unsuitable_batches, .init = misuse_set_up, .fini = misuse_tear_down)
{
    static const struct {
        weft_ring_batch batch;
        const char *part;
    } cases[] = {
        {{WEFT_RING_OPERATION_COUNT, .count = 1}, "unknown operation"},
        {{WEFT_RING_NTT, .count = 0}, "may not be empty"},
        {{WEFT_RING_NTT, 1, .rows = 2}, "only products and ranks take matrices"},
        {{WEFT_RING_RANK, 1, .adds = true}, "only products have"},
        {{WEFT_RING_RANK, 1, .rows = WEFT_RING_MAX_SIDE + 1}, "longer than"},
        {{WEFT_RING_MULTIPLY, SIZE_MAX / 2, .inner = 4}, "more than 2^28"},
        {{WEFT_RING_NTT, .count = 2}, "operand 1 has 1 columns of 32 words"},
        {{WEFT_RING_MULTIPLY, .count = 1}, "operand 2 has 0 columns"},
    };
    weft_ring *made = ring_with(16, two_primes, 1);
    for (size_t i = 0; i < COUNT(cases); i++) {
        weft_view given = weft_input(misused, "given", 32, 1);
        weft_ring_apply(misused, made, cases[i].batch, given, (weft_view){0}, (weft_view){0});
        expect_refused(WEFT_INVALID, cases[i].part);
    }
    weft_ring_destroy(made);
}

/* The same call through the block, on dense copies. */
static wide_matrix through_the_block(const ring_call *call, weft_runtime *runtime)
{
    const weft_ring_info *info = weft_ring_describe(call->ring);
    size_t bytes = info->degree * sizeof(uint64_t);
    weft_graph *graph = graph_for(runtime);
    weft_view views[WEFT_RING_OPERANDS];
    for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
        wide_matrix dense = wide_zeros(info->degree, call->counts[i]);
        for (size_t c = 0; c < dense.columns; c++) {
            memcpy(wide_cell(dense, 0, c), call->operands[i][c], bytes);
        }
        views[i] = weft_constant(graph, "operand", (uint32_t *)dense.values,
                                 2 * info->degree * info->count, dense.columns / info->count);
    }
    weft_view values = weft_output(
        graph,
        weft_ring_apply(graph, call->ring, call->batch, views[0], views[1], views[2]).values);
    weft_plan *plan = plan_of(runtime, graph);
    weft_run *run = run_of(plan);
    execute(run);
    weft_tile tile = weft_run_read(run, values);
    wide_matrix results = wide_zeros(info->degree, call->result_count);
    for (size_t c = 0; c < tile.columns; c++) {
        memcpy(wide_cell(results, 0, c * info->count), tile.words + c * tile.stride,
               bytes * info->count);
    }
    weft_run_close(run);
    weft_plan_destroy(plan);
    return results;
}

Test(lattice, addresses_give_what_the_block_gives)
{
    weft_ring *made = ring_with(64, two_primes, 2);
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        if (!weft_isa_available(isa)) {
            continue;
        }
        weft_runtime *runtime =
            runtime_with((weft_runtime_options){.cpus = 3, .isa = isa, .grain = FINEST_GRAIN});
        for (weft_ring_operation operation = 0; operation < WEFT_RING_OPERATION_COUNT;
             operation++) {
            begin_case();
            note("%s, operation %d", weft_isa_name(isa), operation);
            ring_call call = random_call(made, sample_batch(operation));
            require_range_checks(&call, runtime);
            wide_matrix expected = through_the_block(&call, runtime);
            require_same_values(results_of(&call, runtime), expected);
            if (operation != WEFT_RING_RANK) {
                call.results = call.operands[call.batch.adds ? WEFT_RING_ADDEND : WEFT_RING_FIRST];
                require_same_values(results_of(&call, runtime), expected);
            }
        }
        weft_runtime_destroy(runtime);
    }
    weft_ring_destroy(made);
}

Test(lattice, a_refused_pointwise_product_keeps_the_factor_that_it_would_replace)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_ring *made = ring_with(16, two_primes, 2);
    ring_call call = random_call(made, (weft_ring_batch){WEFT_RING_MULTIPLY, .count = 3});
    call.results = call.operands[WEFT_RING_SECOND];
    require_range_checks(&call, runtime);
    weft_ring_destroy(made);
    weft_runtime_destroy(runtime);
}

Test(lattice, missing_addresses)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_ring *made = ring_with(16, two_primes, 2);
    ring_call call = random_call(made, (weft_ring_batch){WEFT_RING_MULTIPLY, .count = 2});
    weft_error error;
    call.operands[1][3] = NULL;
    require_failure(attempt_call(&call, runtime, &error), &error, WEFT_INVALID, "address 3");
    call.operands[1] = NULL;
    require_failure(attempt_call(&call, runtime, &error), &error, WEFT_INVALID,
                    "'second' is not bound");
    weft_ring_destroy(made);
    weft_runtime_destroy(runtime);
}
