/* Under valgrind, runs every ring operation on coefficients that are marked as undefined, so that a
 * branch or an address that depends on one is an error. scripts/suites/constant-time runs it. */
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "tests/support/lattice.h"
#include "tests/support/runtime.h"

void abandon_test(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void try_call(weft_runtime *runtime, const weft_ring *made, weft_ring_batch batch)
{
    begin_case();
    note("operation %d", batch.operation);
    size_t bytes = weft_ring_describe(made)->degree * sizeof(uint64_t);
    ring_call call = random_call(made, batch);
    for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
        for (size_t address = 0; address < call.counts[i]; address++) {
            VALGRIND_MAKE_MEM_UNDEFINED(call.operands[i][address], bytes);
        }
    }
    /* In place, a product's range has a check of its own. */
    if (batch.operation == WEFT_RING_MULTIPLY) {
        call.results = call.operands[WEFT_RING_ADDEND];
    }
    unsigned errors = VALGRIND_COUNT_ERRORS;
    wide_matrix results = results_of(&call, runtime);
    REQUIRE(VALGRIND_COUNT_ERRORS == errors, "a branch or an address depends on a secret");
    /* The secrets have reached the results, so valgrind has followed them all the way. */
    for (size_t i = 0; i < results.columns; i++) {
        uint64_t undefined = 0;
        REQUIRE(VALGRIND_GET_VBITS(wide_cell(results, 0, i), &undefined, sizeof undefined) == 1 &&
                    undefined,
                "the results are not marked; this must run under valgrind");
    }
}

int main(void)
{
    /* Between them these take every kind of pass. */
    const size_t degrees[] = {16, 32, 256, 4096};
    const uint64_t primes[] = {LARGEST_PRIME, wide_prime(UINT64_C(1) << 49, 8192, false)};
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        if (!weft_isa_available(isa)) {
            printf("%-9s SKIPPED: valgrind does not offer it here\n", weft_isa_name(isa));
            continue;
        }
        weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1, .isa = isa});
        for (size_t d = 0; d < COUNT(degrees); d++) {
            weft_ring *made = ring_with(degrees[d], primes, COUNT(primes));
            weft_ring_operation end =
                degrees[d] > 32 ? WEFT_RING_MULTIPLY : WEFT_RING_OPERATION_COUNT;
            for (weft_ring_operation operation = 0; operation < end; operation++) {
                try_call(runtime, made, sample_batch(operation));
            }
            weft_ring_destroy(made);
        }
        weft_runtime_destroy(runtime);
        printf("%-9s passed\n", weft_isa_name(isa));
    }
    return EXIT_SUCCESS;
}
