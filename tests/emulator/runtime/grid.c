/* Runs a kernel's blocks in shuffled order, each on poisoned shared memory. */
#include <stdio.h>

#include "runtime.h"

enum { SHARED_GUARD_BYTES = 1024 };

_Thread_local uint3 threadIdx, blockIdx, blockDim, gridDim;
_Thread_local _Alignas(16) char weft_dynamic_shared[MAX_SHARED_BYTES + SHARED_GUARD_BYTES];

static _Thread_local const char *running_kernel;

const char *whereabouts(void)
{
    static _Thread_local char text[512];
    if (!running_kernel) {
        return "the host";
    }
    snprintf(text, sizeof text, "%s, block (%u, %u, %u), thread (%u, %u, %u)", running_kernel,
             blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
    return text;
}

/* Drops the variables that still hold poison, and returns how many are left. */
static size_t keep_written(span *variables, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_filled(variables[i].bytes, variables[i].size, POISON)) {
            variables[kept++] = variables[i];
        }
    }
    return kept;
}

void run_grid(const emulator_launch *launch, const kernel_symbols *kernel, uint64_t seed)
{
    /* The first block shows which of the module's variables are worth poisoning again. */
    uint64_t count = volume(launch->grid), mask = index_mask(count), finished = 0;
    uint64_t factor = next_random(&seed) | 1, key = next_random(&seed);
    size_t variable_count;
    span *variables = shared_variables(&variable_count, kernel);
    char *guard = memset(weft_dynamic_shared + launch->shared_bytes, POISON, SHARED_GUARD_BYTES);

    running_kernel = kernel->name;
    gridDim = launch->grid;
    blockDim = launch->block;
    for (uint64_t position = 0; position <= mask; position++) {
        uint64_t index = (position * factor ^ key) & mask;
        if (index >= count) {
            continue;
        }
        memset(weft_dynamic_shared, POISON, launch->shared_bytes);
        for (size_t i = 0; i < variable_count; i++) {
            memset(variables[i].bytes, POISON, variables[i].size);
        }
        blockIdx = coordinates(index, launch->grid);
        run_block(launch, next_random(&seed));
        if (++finished == 1 && count > 1) {
            variable_count = keep_written(variables, variable_count);
        }
    }
    if (!is_filled(guard, SHARED_GUARD_BYTES, POISON)) {
        violation("%s overran its %zu bytes of dynamic shared memory", kernel->name,
                  launch->shared_bytes);
    }
    running_kernel = NULL;
    free(variables);
}
