/* weft example: writes an AIR, a trace that satisfies it, and its public values. */
#include <string.h>
#include <sys/statvfs.h>

#include "cli/examples/example.h"
#include "cli/output.h"
#include "cli/report.h"

enum { AIR_FILE, PUBLIC_FILE, TRACE_FILE, FILE_COUNT = TRACE_FILE + EXAMPLE_PARTS };

static const example *find_example(const char *name)
{
    static const example *const examples[] = {&fibonacci_example, &poseidon2_example,
                                              &keccak_example, &vm_example, NULL};
    const example *const *each = examples;
    while (*each && strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}

/* Fails now, rather than after filling the disk. */
static weft_status check_space(const char *folder, size_t bytes, weft_error *error)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) == 0 && disk.f_blocks && disk.f_frsize &&
        bytes / disk.f_frsize > disk.f_bavail) {
        return weft_fail(error, WEFT_EXHAUSTED, "the trace takes %s, but %s has only %s free",
                         format_size(bytes).text, folder,
                         format_size(disk.f_bavail * disk.f_frsize).text);
    }
    return WEFT_OK;
}

static weft_status write_files(char paths[FILE_COUNT][PATH_MAX], invocation *call,
                               const example *chosen, example_writer writer)
{
    const char *extensions[FILE_COUNT] = {"air", "public", "npy"};
    size_t count = TRACE_FILE + 1;
    for (size_t part = 0; part < EXAMPLE_PARTS && chosen->parts[part]; part++) {
        extensions[TRACE_FILE + part] = chosen->parts[part];
        count = TRACE_FILE + part + 1;
    }
    const char *folder = call->line.output;
    output_file files[FILE_COUNT] = {0};
    weft_status status = WEFT_OK;
    for (size_t index = 0; index < count && status == WEFT_OK; index++) {
        char name[NAME_MAX];
        (void)snprintf(name, sizeof name, "%s.%s", chosen->name, extensions[index]);
        status = output_open_in(&files[index], paths[index], folder, name, call->error);
    }
    if (status == WEFT_OK) {
        writer.air = files[AIR_FILE].stream;
        writer.trace = files[TRACE_FILE].stream;
        writer.public_values = files[PUBLIC_FILE].stream;
        for (size_t index = TRACE_FILE; index < count; index++) {
            writer.parts[index - TRACE_FILE] = files[index].stream;
        }
        write_trace_header(&writer);
        write_example(&writer, chosen);
    }
    return output_finish(files, count, status, call->error);
}

static void report_files(invocation *call, char paths[FILE_COUNT][PATH_MAX], const char *name,
                         const example_writer *writer)
{
    say(call, "wrote %s, %s (%zu x %zu, %s)", paths[AIR_FILE], paths[TRACE_FILE], writer->rows,
        writer->columns, format_size(writer->rows * writer->columns * sizeof(uint32_t)).text);
    for (size_t index = TRACE_FILE + 1; index < FILE_COUNT && *paths[index]; index++) {
        say(call, ", %s", paths[index]);
    }
    say(call, " and %s\nnext: weft prove %s", paths[PUBLIC_FILE], paths[AIR_FILE]);
    json_t *traces = json_array();
    for (size_t index = TRACE_FILE; index < FILE_COUNT && *paths[index]; index++) {
        if (strcmp(strrchr(paths[index], '.'), ".npy") == 0) {
            say(call, " %s", paths[index]);
            json_array_append_new(traces, text_to_json(paths[index]));
        }
    }
    say(call, " --public @%s -o %s.proof\n", paths[PUBLIC_FILE], name);
    answer(call, "{s:o, s:o, s:o, s:o, s:s, s:I, s:I}", "air", text_to_json(paths[AIR_FILE]),
           "trace", text_to_json(paths[TRACE_FILE]), "traces", traces, "public",
           text_to_json(paths[PUBLIC_FILE]), "field", weft_field_describe(writer->field)->name,
           "rows", (json_int_t)writer->rows, "columns", (json_int_t)writer->columns);
}

weft_status run_example(invocation *call)
{
    const command_line *line = &call->line;
    const example *chosen = find_example(line->operands[0]);
    if (strcmp(line->operands[0], "votes") == 0) {
        return run_example_votes(call);
    }
    if (!chosen) {
        return weft_fail(
            call->error, WEFT_INVALID,
            "there is no example `%s`: choose fibonacci, poseidon2, keccak, vm or votes",
            line->operands[0]);
    }
    const weft_field_info *field = weft_field_describe(line->field);
    int log_rows = line->log_rows == WEFT_AUTO ? chosen->default_log_rows : line->log_rows;
    if ((unsigned)log_rows >= field->two_adicity) {
        return weft_fail(call->error, WEFT_INVALID,
                         "--log-rows is %d, but a proof over %s has at most 2^%u rows", log_rows,
                         field->name, field->two_adicity - 1);
    }
    example_writer writer = {.field = line->field,
                             .rows = (size_t)1 << log_rows,
                             .columns = chosen->columns(line->field)};
    size_t bytes = writer.rows * writer.columns * sizeof(uint32_t);
    char paths[FILE_COUNT][PATH_MAX] = {""};
    weft_status status = output_make_folder(line->output, call->error);
    if (status == WEFT_OK) {
        status = check_space(line->output, bytes, call->error);
    }
    if (status == WEFT_OK) {
        status = write_files(paths, call, chosen, writer);
    }
    if (status == WEFT_OK) {
        report_files(call, paths, chosen->name, &writer);
    }
    return status;
}
