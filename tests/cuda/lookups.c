/* WHIR and lookups give the CPU's bytes on any number of GPUs. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/cuda/devices.h"
#include "tests/support/lookup.h"
#include "tests/support/runtime.h"
#include "tests/support/whir.h"

/* Short enough for small work to be sharded. */
#define SHARDING_GRAIN 1e-7

static weft_runtime *on_gpus(unsigned count)
{
    weft_runtime_options options = {.gpus = (int)count, .grain = SHARDING_GRAIN};
    weft_runtime *runtime;
    weft_error error;
    require_success(weft_runtime_create(&runtime, &options, &error), &error);
    return runtime;
}

static void compare_with_the_cpu(unsigned gpus)
{
    need_gpus(gpus);
    begin_case();
    random_seed(gpus);
    weft_runtime *cpu = runtime_with((weft_runtime_options){.cpus = 1});
    weft_runtime *devices = on_gpus(gpus);
    weft_whir_parameters scheme = random_whir_parameters(11);
    opening_case given = opening_case_of(&scheme, 11, 2);
    made_opening opened[] = {library_opening(&given, cpu), library_opening(&given, devices)};
    cr_assert(opened[0].size == opened[1].size &&
              memcmp(opened[0].bytes, opened[1].bytes, opened[0].size) == 0);

    weft_lookup_parameters parameters = {scheme.field, WEFT_BLAKE3, 30};
    matrix rows = matrix_random(&given.in, 100, 3);
    weft_lookup_table *table = lookup_table_of(scheme.field, rows, (weft_layout){0});
    weft_trace values =
        lookup_trace(scheme.field, rows_among(rows, 700), (weft_layout){gpus == 1, false});
    proved_lookup made[2];
    weft_error error;
    require_success(prove_lookup(&made[0], cpu, table, values, parameters, &error), &error);
    require_success(prove_lookup(&made[1], devices, table, values, parameters, &error), &error);
    cr_assert(made[0].size == made[1].size &&
              memcmp(made[0].bytes, made[1].bytes, made[0].size) == 0);
    weft_lookup_table_destroy(table);
    weft_runtime_destroy(devices);
    weft_runtime_destroy(cpu);
}

Test(cuda_lookups, on_one_gpu)
{
    compare_with_the_cpu(1);
}

Test(cuda_lookups, on_three_gpus)
{
    compare_with_the_cpu(3);
}
