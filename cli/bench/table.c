#include "cli/bench/table.h"

#include <string.h>

#include "cli/report.h"

#define LINE "%-20s %-12s %-14s %-14s %s\n"

typedef struct row_kind {
    const char *name;
    const char *unit;
    const char *bound; /* how a figure should compare with the target, if there is one */
    double target;     /* on one H100, at full size */
} row_kind;

static const row_kind kinds[ROW_COUNT] = {
    [ROW_PERMUTATIONS] = {"permutations", "M/s", ">=", 4000},
    [ROW_COMMIT_POSEIDON2] = {"commit-poseidon2", "ms", "<=", 100},
    [ROW_COMMIT_BLAKE3] = {"commit-blake3", "ms", "<=", 45},
    [ROW_KECCAK_GPUS] = {"keccak-gpus", "ms", "<=", 200},
    [ROW_GKR] = {"gkr-logup", "ms", "<=", 25},
    [ROW_FRI_REPLAYED] = {"fri-replayed", "ms", NULL, 0},
    [ROW_FRI_SINGLY] = {"fri-singly", "ms", NULL, 0},
    [ROW_REPLAY_GAIN] = {"replay-gain", "x", ">=", 2},
    [ROW_KECCAK_CPUS] = {"keccak-cpus", "ms", NULL, 0},
    [ROW_KECCAK_BOTH] = {"keccak-both", "ms", NULL, 0},
    [ROW_BOTH_AGAINST_BEST] = {"both-against-best", "x", "<=", 1.05},
};

typedef struct cell {
    char text[384];
} cell;

bool is_emulated(const weft_runtime *runtime)
{
    return strstr(weft_runtime_describe(runtime)->gpu_note, "Emulated GPU");
}

static cell name_devices(const weft_runtime *runtime)
{
    const weft_machine *machine = weft_runtime_machine(runtime);
    const weft_runtime_info *info = weft_runtime_describe(runtime);
    cell devices = {""};
    int length = 0;
    if (machine->gpus) {
        /* The note reads "COUNT x NAME, MEMORY", and counts unused GPUs too. */
        const char *name = info->gpu_note + strspn(info->gpu_note, "0123456789");
        length = snprintf(devices.text, sizeof devices.text, "%u%.*s%s", machine->gpus,
                          (int)strcspn(name, ","), name, machine->cpus ? " and " : "");
    }
    if (machine->cpus) {
        (void)snprintf(devices.text + length, sizeof devices.text - (size_t)length, "%u x %s",
                       machine->cpus, info->cpu_model);
    }
    return devices;
}

void table_begin(invocation *call, const weft_runtime *runtime, unsigned shrink)
{
    report_machine(call, weft_runtime_machine(runtime));
    if (is_emulated(runtime)) {
        say(call, "EMULATED  the GPUs are emulated, so their figures say nothing about a card\n");
    }
    if (shrink) {
        say(call, "sizes     shrunk by 2^%u; the targets are for the full sizes\n", shrink);
    }
    say(call, "\n" LINE, "work", "size", "warm median", "H100 target", "devices");
    answer(call, "{s:b, s:i, s:[]}", "emulated", is_emulated(runtime), "shrink", (int)shrink,
           "results");
}

void table_add(invocation *call, row_id id, const bench_row *row, const weft_runtime *runtime)
{
    const row_kind *kind = &kinds[id];
    cell devices = name_devices(runtime);
    json_t *entry =
        json_pack("{s:s, s:f, s:s, s:o, s:I, s:I}", "name", kind->name, "value", row->value, "unit",
                  kind->unit, "devices", text_to_json(devices.text), "rows",
                  (json_int_t)1 << row->log_rows, "columns", (json_int_t)row->columns);
    cell target = {""};
    if (kind->bound && weft_runtime_machine(runtime)->gpus) {
        (void)snprintf(target.text, sizeof target.text, "%s %g %s", kind->bound, kind->target,
                       kind->unit);
        json_object_update_new(
            entry, json_pack("{s:s, s:f}", "bound", kind->bound, "h100_target", kind->target));
    }
    if (row->time.runs) {
        json_object_update_new(entry,
                               json_pack("{s:I, s:I, s:I}", "runs", (json_int_t)row->time.runs,
                                         "uploaded_bytes", (json_int_t)row->time.uploaded_bytes,
                                         "replays", (json_int_t)row->time.replays));
    }
    json_array_append_new(json_object_get(call->answer, "results"), entry);

    cell size;
    cell figure;
    (void)snprintf(size.text, sizeof size.text, "2^%u x %zu", row->log_rows, row->columns);
    (void)snprintf(figure.text, sizeof figure.text, "%.*f %s", row->value < 10 ? 3 : 1, row->value,
                   kind->unit);
    say(call, LINE, kind->name, size.text, figure.text, target.text, devices.text);
    (void)fflush(stdout);
}

static bool was_added(const invocation *call, const char *name)
{
    const json_t *results = json_object_get(call->answer, "results");
    for (size_t index = 0; index < json_array_size(results); index++) {
        const json_t *added = json_object_get(json_array_get(results, index), "name");
        if (strcmp(json_string_value(added), name) == 0) {
            return true;
        }
    }
    return false;
}

void table_end(invocation *call, const char *reason)
{
    json_t *skipped = json_array();
    for (const row_kind *kind = kinds; kind < kinds + ROW_COUNT; kind++) {
        if (!was_added(call, kind->name)) {
            say(call, "%s%s", json_array_size(skipped) ? ", " : "\nskipped   ", kind->name);
            json_array_append_new(skipped, json_string(kind->name));
        }
    }
    if (json_array_size(skipped)) {
        say(call, "\nbecause   %s\n", reason);
        answer(call, "{s:o}", "skip_reason", text_to_json(reason));
    }
    answer(call, "{s:o}", "skipped", skipped);
}
