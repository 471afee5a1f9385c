/* Keeping a secret graph's host memory off the disk, and wiping it. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "scheduler/state.h"

/* More than the ring's longest NTT takes, whose recursion has four frames of vectors. */
#define STACK_BYTES 16384

static bool has_swap(void)
{
    struct sysinfo system;
    return sysinfo(&system) != 0 || system.totalswap;
}

weft_status weft_secrets_guard(weft_run *run, weft_error *error)
{
    const weft_plan *plan = run->plan;
    if (!plan->graph->secret || !plan->arena_bytes) {
        return WEFT_OK;
    }
    (void)madvise(run->arena, plan->arena_bytes, MADV_DONTDUMP);
    /* Sanitizers replace the C library's mlock with one that only says that it has worked. */
    int refusal = syscall(SYS_mlock, run->arena, plan->arena_bytes) ? errno : 0;
    run->swappable = refusal && plan->graph->never_swapped && has_swap();
    /* CUDA's pinning is not bound by the limit, so it gets its turn. */
    if (!run->swappable || plan->info.gpus) {
        return WEFT_OK;
    }
    return weft_fail(error, WEFT_EXHAUSTED,
                     "cannot keep %zu KiB of secrets out of the swap space (%s); raise ulimit -l",
                     plan->arena_bytes >> 10, strerror(refusal));
}

__attribute__((noinline)) void weft_secrets_wipe_stack(void)
{
    unsigned char below[STACK_BYTES];
    explicit_bzero(below, sizeof below);
}
