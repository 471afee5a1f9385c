/* The host memory of secret graphs. */
#include <criterion/criterion.h>
#include <linux/capability.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "scheduler/state.h"
#include "tests/support/batch.h"
#include "tests/support/lattice.h"
#include "tests/support/runtime.h"

static const uint64_t prime = RINGTAIL_PRIME;

/* A rank leaves its matrix in scratch, and its results in a buffer. */
static weft_plan *plan_ranks(weft_runtime *runtime, const weft_ring *made, bool is_public)
{
    uint64_t entries[4 * 16];
    for (size_t i = 0; i < COUNT(entries); i++) {
        entries[i] = prime - 1 - i * i;
    }
    weft_graph *graph = graph_for(runtime);
    weft_ring_batch batch = {WEFT_RING_RANK, 1, 2, 2, .is_public = is_public};
    weft_view given = weft_constant(graph, "given", (uint32_t *)entries, 32, 4);
    weft_output(graph,
                weft_ring_apply(graph, made, batch, given, (weft_view){0}, (weft_view){0}).values);
    return plan_of(runtime, graph);
}

static bool is_clear(const weft_run *run)
{
    return !run->arena[0] && !memcmp(run->arena, run->arena + 1, run->plan->arena_bytes - 1);
}

/* Whether the kernel lists this flag for the mapping that holds an address. */
static bool has_flag(const void *address, const char *flag)
{
    FILE *maps = fopen("/proc/self/smaps", "re");
    cr_assert_not_null(maps);
    char line[512];
    bool inside = false;
    bool found = false;
    while (fgets(line, sizeof line, maps)) {
        char *rest = NULL;
        uintptr_t start = strtoull(line, &rest, 16);
        if (*rest == '-') {
            inside =
                start <= (uintptr_t)address && (uintptr_t)address < strtoull(rest + 1, NULL, 16);
        }
        found |= inside && strncmp(line, "VmFlags:", 8) == 0 && strstr(line, flag);
    }
    (void)fclose(maps);
    return found;
}

Test(secrets, are_locked_left_out_of_dumps_and_wiped)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_ring *made = ring_with(16, &prime, 1);
    for (int secret = 0; secret < 2; secret++) {
        weft_plan *plan = plan_ranks(runtime, made, !secret);
        weft_run *run = run_of(plan);
        execute(run);
        cr_assert_not(is_clear(run));
        cr_assert_eq(has_flag(run->arena, " dd"), secret);
        cr_assert_eq(has_flag(run->arena, " lo"), secret);
        /* The plan keeps a closed run. */
        weft_run_close(run);
        cr_assert_eq(is_clear(run), secret);
        weft_plan_destroy(plan);
    }
    weft_ring_destroy(made);
    weft_runtime_destroy(runtime);
}

enum { STACK_WORDS = 8192 };
#define PAINT UINT64_C(0x5a5a5a5a5a5a5a5a)

/* Paints the stack below the caller. Returns whether the deepest use since then was a wipe: a long
 * run of zeros, with no more below it than the frame that wrote them. */
__attribute__((noinline)) static bool repaint_stack(void)
{
    uint64_t below[STACK_WORDS];
    __asm__ volatile("" : "=m"(below));
    size_t deepest = 0;
    while (deepest < STACK_WORDS / 8 * 7 && below[deepest] == PAINT) {
        deepest++;
    }
    uint64_t left = 0;
    for (size_t i = deepest + 16; i < deepest + 256; i++) {
        left |= below[i];
    }
    for (size_t i = 0; i < STACK_WORDS; i++) {
        below[i] = PAINT;
    }
    __asm__ volatile("" : : "m"(below));
    return !left;
}

Test(secrets, the_longest_transforms_stay_within_the_stack_that_is_wiped)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(NDEBUG)
    cr_skip_test("only a release build has the frames that users get");
#endif
    const uint64_t primes[] = {LARGEST_PRIME, wide_prime(UINT64_C(1) << 49, 1 << 17, false),
                               wide_prime(UINT64_C(1) << 50, 1 << 17, false)};
    weft_ring *made = ring_with(WEFT_RING_MAX_DEGREE, primes, COUNT(primes));
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        if (!weft_isa_available(isa)) {
            continue;
        }
        weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1, .isa = isa});
        for (weft_ring_operation way = WEFT_RING_NTT; way <= WEFT_RING_INVERSE_NTT; way++) {
            begin_case();
            ring_call call = random_call(made, (weft_ring_batch){way, .count = 1});
            weft_ring_plan *plan;
            cr_assert_eq(weft_ring_plan_create(&plan, runtime, made, call.batch, NULL), WEFT_OK);
            bool wiped = false;
            /* The first time paints the stack, and leaves the dynamic linker nothing to do. */
            for (int time = 0; time < 2; time++) {
                weft_ring_execute(plan, call.results, call.operands[0], NULL, NULL, NULL, NULL);
                wiped = repaint_stack();
            }
            cr_assert(wiped, "%s, operation %d", weft_isa_name(isa), way);
            weft_ring_plan_destroy(plan);
        }
        weft_runtime_destroy(runtime);
    }
    weft_ring_destroy(made);
}

static bool swap_exists;

/* In the tests this stands in for the C library's. */
int sysinfo(struct sysinfo *system)
{
    int failure = (int)syscall(SYS_sysinfo, system);
    system->totalswap = swap_exists;
    return failure;
}

static void forbid_locking(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    cr_assert_eq(syscall(SYS_capset, &header, none), 0);
    cr_assert_eq(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0}), 0);
}

Test(secrets, are_refused_where_they_could_be_swapped)
{
    forbid_locking();
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    weft_ring *made = ring_with(16, &prime, 1);
    weft_plan *plan = plan_ranks(runtime, made, false);
    weft_run *run;
    weft_error error;
    swap_exists = true;
    require_failure(weft_run_open(&run, plan, &error), &error, WEFT_EXHAUSTED, "raise ulimit -l");
    swap_exists = false;
    weft_run_close(run_of(plan));
    weft_plan_destroy(plan);
    weft_ring_destroy(made);
    weft_runtime_destroy(runtime);
}

Test(secrets, of_a_hiding_proof_are_wiped_and_need_no_lock)
{
    forbid_locking();
    swap_exists = true;
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (int secret = 0; secret < 2; secret++) {
        statement made =
            batch_statement((batch_shape){WEFT_BABYBEAR, {8, 8, 9, 8}, .secret = secret});
        weft_stark_prover *prover = prover_of(runtime, &made, NULL, (weft_layout){0});
        weft_witness witness = witness_of(&made, (weft_layout){0});
        weft_proof proof;
        weft_error error;
        require_success(weft_stark_prove(&proof, prover, &witness, NULL, &error), &error);
        cr_assert_eq(is_clear(runtime->idle), secret);
        cr_assert_eq(has_flag(runtime->idle->arena, " dd"), secret);
        weft_proof_free(&proof);
        weft_stark_prover_destroy(prover);
        weft_air_destroy(made.air);
    }
    weft_runtime_destroy(runtime);
}
