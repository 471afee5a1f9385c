#include "cli/report.h"

#include "cli/output.h"

size_text format_size(size_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024; unit++) {
        amount /= 1024;
    }
    size_text size;
    (void)snprintf(size.text, sizeof size.text, "%.*f %s", unit ? 1 : 0, amount, units[unit]);
    return size;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static json_t *report_table(const invocation *call, const weft_table_info *info, size_t rows)
{
    say(call, "%s%s%s%zu row%s x %zu column%s over %s; %zu constraint%s of degree up to %u",
        *info->name ? "table     " : "trace     ", info->name, *info->name ? ": " : "", rows,
        plural(rows), info->columns, plural(info->columns), weft_field_describe(info->field)->name,
        info->constraints, plural(info->constraints), info->degree);
    if (info->interactions) {
        say(call, "; %zu lookup%s", info->interactions, plural(info->interactions));
    }
    say(call, "\n");
    return json_pack("{s:I, s:I, s:I, s:i, s:I}", "rows", (json_int_t)rows, "columns",
                     (json_int_t)info->columns, "constraints", (json_int_t)info->constraints,
                     "degree", (int)info->degree, "lookups", (json_int_t)info->interactions);
}

void report_shape(invocation *call, const weft_air *air, const size_t *rows)
{
    const weft_air_info *info = weft_air_describe(air);
    json_t *tables = json_array();
    json_t *heights = json_array();
    for (size_t t = 0; t < info->tables; t++) {
        const weft_table_info *table = weft_table_describe(weft_air_table(air, t));
        json_t *described = report_table(call, table, rows[t]);
        if (info->tables == 1) {
            json_object_update(call->answer, described);
        }
        json_object_set_new(described, "name", text_to_json(table->name));
        json_array_append_new(tables, described);
        json_array_append_new(heights, json_integer((json_int_t)rows[t]));
    }
    if (info->tables > 1) {
        json_object_set(call->answer, "rows", heights);
    }
    json_decref(heights);
    answer(call, "{s:s, s:b, s:o}", "field", weft_field_describe(info->field)->name, "hiding",
           !info->witness_public, "tables", tables);
}

weft_status report_parameters(invocation *call, weft_stark_parameters *parameters,
                              const weft_air *air, const size_t *rows)
{
    weft_security security;
    weft_status status = weft_stark_resolve(parameters, &security, air, rows, call->error);
    if (status != WEFT_OK) {
        return status;
    }
    const char *hash = weft_hash_name(parameters->hash);
    say(call, "protocol  %s trees, extension degree %d, blowup %d, arity %d, %d quer%s\n", hash,
        parameters->extension_degree, 1 << parameters->log_blowup, 1 << parameters->max_log_arity,
        parameters->queries, parameters->queries == 1 ? "y" : "ies");
    say(call, "security  %u bits conjectured, %u bits proven; the witness is %s\n",
        security.conjectured, security.proven,
        weft_air_describe(air)->witness_public ? "public" : "hidden");
    const struct {
        const char *key;
        int value;
    } numbers[] = {
        {"extension_degree", parameters->extension_degree},
        {"log_blowup", parameters->log_blowup},
        {"max_log_arity", parameters->max_log_arity},
        {"log_final_length", parameters->log_final_length},
        {"cap_height", parameters->cap_height},
        {"queries", parameters->queries},
        {"ood_grinding", parameters->ood_grinding},
        {"batch_grinding", parameters->batch_grinding},
        {"commit_grinding", parameters->commit_grinding},
        {"query_grinding", parameters->query_grinding},
        {"lookup_grinding", parameters->lookup_grinding},
        {"random_codewords", parameters->random_codewords},
        {"salts", parameters->salts},
    };
    json_t *members = json_pack("{s:s, s:s}", "hash", hash, "transcript",
                                weft_hash_name((weft_hash)parameters->transcript));
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        json_object_set_new(members, numbers[index].key, json_integer(numbers[index].value));
    }
    answer(call, "{s:o, s:{s:i, s:i}}", "parameters", members, "security", "conjectured",
           (int)security.conjectured, "proven", (int)security.proven);
    return WEFT_OK;
}

void report_machine(invocation *call, const weft_machine *machine)
{
    const char *isa = weft_isa_name(machine->isa);
    say(call, "machine   %u CPU%s (%s), %u GPU%s, a budget of %s\n", machine->cpus,
        plural(machine->cpus), isa, machine->gpus, plural(machine->gpus),
        format_size(machine->memory).text);
    answer(call, "{s:i, s:i, s:s, s:I}", "cpus", (int)machine->cpus, "gpus", (int)machine->gpus,
           "isa", isa, "memory_bytes", (json_int_t)machine->memory);
}

weft_status report_plan(invocation *call, const weft_plan *plan, const weft_machine *machine)
{
    const weft_plan_info *info = weft_plan_describe(plan);
    bool fits = info->peak_bytes <= machine->memory;
    report_machine(call, machine);
    say(call, "plan      %zu task%s in %zu unit%s%s; peak memory %s%s\n", info->tasks,
        plural(info->tasks), info->units, plural(info->units),
        info->on_calling_thread ? " on one thread" : "", format_size(info->peak_bytes).text,
        fits ? "" : ", over the budget");
    if (machine->gpus) {
        say(call, "devices   it runs on %u of the GPUs%s\n", info->gpus,
            info->gpus ? "" : ", since the CPUs are faster");
    }
    if (call->line.dry_run) {
        say(call, "estimate  %.3f s on one core\n", info->estimated_seconds);
    }
    answer(call, "{s:{s:I, s:I, s:I, s:I, s:I, s:b, s:f, s:b, s:i}}", "plan", "tasks",
           (json_int_t)info->tasks, "units", (json_int_t)info->units, "buffers",
           (json_int_t)info->buffers, "slots", (json_int_t)info->slots, "peak_bytes",
           (json_int_t)info->peak_bytes, "fits", fits, "estimated_seconds", info->estimated_seconds,
           "on_calling_thread", info->on_calling_thread, "gpus", (int)info->gpus);
    (void)fflush(stdout);
    if (!call->line.dot) {
        return WEFT_OK;
    }
    output_file file;
    weft_status status = output_open(&file, call->line.dot, call->error);
    if (status == WEFT_OK) {
        weft_plan_write_dot(plan, file.stream);
    }
    return output_finish(&file, 1, status, call->error);
}
