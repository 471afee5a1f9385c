#include <math.h>
#include <stdlib.h>

#include "scheduler/engine.h"
#include "scheduler/gpu/gpu.h"

#define DEFAULT_GRAIN 150e-6

/* About as many cores as it takes to copy at the speed of a GPU's link. */
#define STAGING_WORKERS 8

weft_runtime_options weft_runtime_defaults(void)
{
    return (weft_runtime_options){.cpus = WEFT_AUTO, .gpus = WEFT_AUTO};
}

static weft_status choose_gpus(weft_runtime *runtime, const weft_runtime_options *options,
                               weft_error *error)
{
    weft_machine *machine = &runtime->machine;
    (void)snprintf(runtime->info.gpu_note, sizeof runtime->info.gpu_note, "none was asked for");
    if (options->gpus) {
        weft_gpus_find(machine, &runtime->info, (unsigned)options->gpus);
    }
    if (options->gpus > (int)machine->gpus || (!options->cpus && !machine->gpus)) {
        return weft_fail(error, WEFT_EXHAUSTED, "%u GPUs can be used, which is too few: %s",
                         machine->gpus, runtime->info.gpu_note);
    }
    machine->gpus = options->gpus == WEFT_AUTO ? machine->gpus : (unsigned)options->gpus;
    if (options->gpu_memory && options->gpu_memory < machine->gpu_memory) {
        /* StarPU takes the limit in mebibytes. */
        machine->gpu_memory = weft_round_up(options->gpu_memory, (size_t)1 << 20);
    }
    return WEFT_OK;
}

static weft_status choose_devices(weft_runtime *runtime, const weft_runtime_options *options,
                                  weft_error *error)
{
    weft_machine *machine = &runtime->machine;
    unsigned most = runtime->info.max_cpus;
    if (options->cpus < WEFT_AUTO || options->cpus > (int)most || options->gpus < WEFT_AUTO ||
        (!options->cpus && !options->gpus)) {
        return weft_fail(
            error, WEFT_INVALID,
            "cannot use %d CPUs and %d GPUs; it takes one of either, and at most %u CPUs",
            options->cpus, options->gpus, most);
    }
    weft_status status = choose_gpus(runtime, options, error);
    /* Each GPU's worker takes a core. */
    unsigned left = machine->cpus > machine->gpus ? machine->cpus - machine->gpus : 1;
    machine->cpus =
        options->cpus == WEFT_AUTO ? (left < most ? left : most) : (unsigned)options->cpus;
    runtime->cpu_workers = machine->cpus ? machine->cpus : (unsigned)fmin(left, STAGING_WORKERS);
    return status;
}

static weft_status configure(weft_runtime *runtime, const weft_runtime_options *options,
                             weft_error *error)
{
    weft_machine *machine = &runtime->machine;
    if (!weft_isa_available(options->isa)) {
        const char *name = weft_isa_name(options->isa);
        return weft_fail(error, WEFT_INVALID, "this CPU or build cannot run the ISA %s; it has %s",
                         name ? name : "asked for", weft_isa_name(weft_isa_best()));
    }
    if (!(options->grain >= 0)) {
        return weft_fail(error, WEFT_INVALID, "the grain must not be negative");
    }
    weft_status status = weft_topology_load(&runtime->topology, error);
    if (status) {
        return status;
    }
    weft_topology_describe(machine, &runtime->info, runtime->topology);
    weft_engine_describe(&runtime->info);
    machine->isa = options->isa == WEFT_ISA_BEST ? weft_isa_best() : options->isa;
    machine->memory = options->memory ? options->memory : machine->memory;
    machine->grain = options->grain > 0 ? options->grain : DEFAULT_GRAIN;
    atomic_init(&runtime->pace[0], 1);
    atomic_init(&runtime->pace[1], 1);
    runtime->launch_singly = options->launch_singly;
    status = choose_devices(runtime, options, error);
    if (!status && (machine->cpus > 1 || machine->gpus)) {
        status = weft_engine_claim(machine, runtime->cpu_workers, error);
        runtime->has_workers = !status;
    }
    return status;
}

weft_status weft_runtime_create(weft_runtime **runtime, const weft_runtime_options *options,
                                weft_error *error)
{
    weft_runtime_options defaults = weft_runtime_defaults();
    *runtime = calloc(1, sizeof **runtime);
    if (!*runtime) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a runtime");
    }
    pthread_mutex_init(&(*runtime)->lock, NULL);
    weft_status status = configure(*runtime, options ? options : &defaults, error);
    if (status) {
        weft_runtime_destroy(*runtime);
        *runtime = NULL;
    }
    return status;
}

void weft_runtime_destroy(weft_runtime *runtime)
{
    if (!runtime) {
        return;
    }
    if (runtime->has_workers) {
        weft_engine_release();
    }
    if (runtime->topology) {
        hwloc_topology_destroy(runtime->topology);
    }
    pthread_mutex_destroy(&runtime->lock);
    free(runtime);
}

const weft_machine *weft_runtime_machine(const weft_runtime *runtime)
{
    return &runtime->machine;
}

const weft_runtime_info *weft_runtime_describe(const weft_runtime *runtime)
{
    return &runtime->info;
}

weft_status weft_runtime_start(weft_runtime *runtime, weft_error *error)
{
    if (!runtime->has_workers) {
        return WEFT_OK;
    }
    weft_status status = weft_engine_wake(runtime->topology, error);
    if (!status) {
        weft_engine_rest();
    }
    return status;
}
