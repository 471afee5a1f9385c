/* weft doctor: what Weft finds on this machine, and whether its workers start. */
#include "cli/output.h"
#include "cli/report.h"

static void report_isas(invocation *call)
{
    json_t *names = json_array();
    say(call, "isas     ");
    for (weft_isa isa = WEFT_ISA_PORTABLE; isa < WEFT_ISA_COUNT; isa++) {
        if (weft_isa_available(isa)) {
            say(call, " %s", weft_isa_name(isa));
            json_array_append_new(names, json_string(weft_isa_name(isa)));
        }
    }
    say(call, "\n");
    answer(call, "{s:o}", "isas", names);
}

static void report_runtime(invocation *call, const weft_runtime *runtime)
{
    const weft_runtime_info *info = weft_runtime_describe(runtime);
    const weft_machine *machine = weft_runtime_machine(runtime);
    say(call, "weft      %s, on StarPU %s for up to %u CPUs\n", WEFT_VERSION, info->starpu_version,
        info->max_cpus);
    answer(call, "{s:s, s:s, s:i}", "version", WEFT_VERSION, "starpu_version", info->starpu_version,
           "max_cpus", (int)info->max_cpus);
    report_machine(call, machine);

    say(call, "cpu       %s; NUMA nodes: %u\n", info->cpu_model, machine->numa_nodes);
    say(call, "caches    %s private and %s shared for each core\n",
        format_size(machine->private_cache).text, format_size(machine->shared_cache).text);
    answer(call, "{s:o, s:i, s:I, s:I}", "cpu_model", text_to_json(info->cpu_model), "numa_nodes",
           (int)machine->numa_nodes, "private_cache_bytes", (json_int_t)machine->private_cache,
           "shared_cache_bytes", (json_int_t)machine->shared_cache);
    report_isas(call);

    say(call, "gpu       %s\n", info->gpu_note);
    answer(call, "{s:o}", "gpu_note", text_to_json(info->gpu_note));
}

weft_status run_doctor(invocation *call)
{
    weft_runtime *runtime = NULL;
    weft_status status = weft_runtime_create(&runtime, &call->line.runtime, call->error);
    if (status == WEFT_OK) {
        report_runtime(call, runtime);
        output_guard_gpus(runtime);
        status = weft_runtime_start(runtime, call->error);
    }
    if (status == WEFT_OK) {
        say(call, "ok: the workers start\n");
    }
    weft_runtime_destroy(runtime);
    return status;
}
