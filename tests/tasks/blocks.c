/* Every block equals the reference: on every ISA in order, and on the workers of a runtime. */
#include <criterion/criterion.h>

#include "tests/support/runtime.h"
#include "tests/tasks/properties/properties.h"

static void try_every_isa(property *record, unsigned cycles)
{
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        if (weft_isa_available(isa)) {
            run_trials(record, (weft_machine){.isa = isa}, 0, cycles * TRIAL_CYCLE,
                       execute_in_order, NULL);
        }
    }
}

#define TEST_PROPERTY(name, cycles)                                                                \
    Test(blocks, name)                                                                             \
    {                                                                                              \
        try_every_isa(try_##name, cycles);                                                         \
    }
EACH_PROPERTY(TEST_PROPERTY)

Test(blocks, on_any_number_of_workers)
{
    static const int cpus[] = {1, 2, 3, 8, 16};
    for (unsigned i = 0; i < COUNT(cpus); i++) {
        weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = cpus[i]});
#define TRY_ON_RUNTIME(name, cycles)                                                               \
    run_trials(try_##name, *weft_runtime_machine(runtime), 1000 + 7 * i, ((cycles) + 1) / 2,       \
               execute_on_runtime, runtime);
        EACH_PROPERTY(TRY_ON_RUNTIME)
        weft_runtime_destroy(runtime);
    }
}
