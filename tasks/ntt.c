/* The blocks of weft/ntt.h: each describes its transform, and a tiling is chosen for it. */
#include "kernels/modular.h"
#include "tasks/transform.h"
#include "weft/goldilocks.h"

/* Fewer columns than this of a long row waste most of each cache line that is read. */
#define LINE_COLUMNS 16

/* All workers together take this much scratch, or a 32nd of the output if that is more. */
#define SPARE_SCRATCH ((size_t)16 << 20)

static size_t column_tasks(const weft_graph *graph, const transform *job)
{
    size_t wanted = weft_task_count(graph, weft_transform_operations(job), SIZE_MAX);
    return size_min(wanted, job->views[TRANSFORM_OUTPUT].columns);
}

/* 1 unless whole columns would leave cores idle. */
static size_t blocks_per_column(const weft_graph *graph, const transform *job)
{
    const weft_machine *machine = weft_graph_machine(graph);
    size_t columns = job->views[TRANSFORM_OUTPUT].columns;
    if (machine->gpus || columns >= machine->cpus) {
        return 1;
    }
    size_t cosets = job->views[TRANSFORM_OUTPUT].rows / job->rows;
    /* Each block is passed over several times, by a task each. */
    double operations = weft_transform_operations(job) / (double)columns / 8;
    return weft_task_count(graph, operations,
                           size_min(job->rows / VECTOR_ROWS / 4,
                                    8 * (size_t)machine->cpus / columns / size_max(2, cosets)));
}

static void record(weft_graph *graph, const transform *job)
{
    size_t blocks = blocks_per_column(graph, job);
    if (blocks > 1) {
        weft_transform_blocks(graph, job, blocks);
    } else {
        weft_transform_columns(graph, job, column_tasks(graph, job));
    }
}

static uint64_t inverse_of_size(const weft_domain *domain, size_t rows)
{
    return domain->modulus - (domain->modulus - 1) / (rows / element_words(domain->field));
}

static transform describe(weft_graph *graph, weft_domain *domain, weft_view out, size_t rows,
                          bool interpolates, bool evaluates, size_t source_coset)
{
    weft_field field = domain->field;
    const weft_machine *machine = weft_graph_machine(graph);
    transform job = {domain, rows, .steps = {.target.field = field, .source_coset = source_coset}};
    job.views[TRANSFORM_OUTPUT] = out;
    size_t bytes = out.rows * out.columns * sizeof(uint32_t);
    job.scratch = size_min(machine->shared_cache,
                           size_max(bytes / 32, SPARE_SCRATCH) / size_max(1, machine->cpus));
    /* Stores that bypass the caches must be aligned. */
    job.steps.streams = bytes > machine->shared_cache * machine->cpus / 4 && out.row % 16 == 0;
    if (interpolates) {
        job.views[TRANSFORM_INVERSE] =
            weft_twiddles(graph, domain, true, 0, (source_coset + 1) * rows);
        job.steps.scale = weft_element_form(field, inverse_of_size(domain, rows));
    }
    if (evaluates) {
        job.views[TRANSFORM_FORWARD] = weft_twiddles(graph, domain, false, 0, out.rows);
    }
    return job;
}

/* Requires that `out` is as wide as a coset of `rows` rows, and a whole number of them tall. */
static bool require_cosets(weft_graph *graph, const weft_domain *domain, weft_view out, size_t rows,
                           size_t columns, const char *block)
{
    return weft_require_any_domain(graph, domain, rows, 1, block) &&
           weft_require(graph, out.rows && out.rows % rows == 0 && out.columns == columns, block,
                        "the result must be as wide as the source, and a multiple of its height") &&
           weft_require_any_domain(graph, domain, rows, out.rows / rows, block);
}

void weft_ntt_into(weft_graph *graph, weft_domain *domain, weft_view cosets, weft_view coefficients)
{
    if (require_cosets(graph, domain, cosets, coefficients.rows, coefficients.columns, "ntt")) {
        transform job = describe(graph, domain, cosets, coefficients.rows, false, true, 0);
        job.views[TRANSFORM_SOURCE] = coefficients;
        record(graph, &job);
    }
}

void weft_inverse_ntt_into(weft_graph *graph, weft_domain *domain, weft_view coefficients,
                           weft_view values, size_t coset)
{
    if (weft_require_any_domain(graph, domain, values.rows, coset + 1, "ntt") &&
        weft_require(graph,
                     coefficients.rows == values.rows && coefficients.columns == values.columns,
                     "ntt", "the views differ in shape")) {
        transform job = describe(graph, domain, coefficients, values.rows, true, false, coset);
        job.views[TRANSFORM_SOURCE] = values;
        record(graph, &job);
    }
}

weft_view weft_ntt(weft_graph *graph, weft_domain *domain, weft_view coefficients)
{
    weft_view values = weft_buffer(graph, "values", coefficients.rows, coefficients.columns);
    weft_ntt_into(graph, domain, values, coefficients);
    return values;
}

weft_view weft_inverse_ntt(weft_graph *graph, weft_domain *domain, weft_view values)
{
    weft_view coefficients = weft_buffer(graph, "coefficients", values.rows, values.columns);
    weft_inverse_ntt_into(graph, domain, coefficients, values, 0);
    return coefficients;
}

void weft_extend_coset(weft_graph *graph, weft_domain *domain, weft_view extension,
                       weft_view values, size_t coset)
{
    if (!weft_require_any_domain(graph, domain, values.rows, coset + 1, "extend") ||
        !weft_require_any_domain(graph, domain, extension.rows, 1, "extend") ||
        !weft_require(graph, extension.rows >= values.rows && extension.columns == values.columns,
                      "extend", "the extension must be as wide as the values, and no shorter")) {
        return;
    }
    transform job = describe(graph, domain, extension, values.rows, true, true, coset);
    job.views[TRANSFORM_SOURCE] = values;
    job.steps.keeps_source = coset < extension.rows / values.rows;
    record(graph, &job);
}

/* Scaling the coefficients can also convert them from canonical values. */
static bool describe_extension(transform *job, weft_graph *graph, weft_domain *domain,
                               weft_view out, size_t rows, size_t columns, uint32_t shift,
                               bool converts)
{
    if (!require_cosets(graph, domain, out, rows, columns, "extend") ||
        !weft_require(graph, shift && shift < domain->modulus, "extend",
                      "the shift must be an element other than zero")) {
        return false;
    }
    *job = describe(graph, domain, out, rows, true, true, 0);
    /* The Montgomery form of 1/n, read as a value, is 1/n times the factor that converts. */
    uint64_t start = converts ? job->steps.scale : inverse_of_size(domain, rows);
    job->views[TRANSFORM_SCALE] = weft_geometric_table(graph, domain, rows, start, shift);
    job->steps.scale = 0;
    return true;
}

static weft_view make_extension(weft_graph *graph, const weft_domain *domain, size_t rows,
                                size_t columns, unsigned log_blowup)
{
    return weft_require_any_domain(graph, domain, rows, log_blowup < 32 ? two_to(log_blowup) : 0,
                                   "extend")
               ? weft_buffer(graph, "extension", rows << log_blowup, columns)
               : NO_VIEW;
}

void weft_extend_into(weft_graph *graph, weft_domain *domain, weft_view extension, weft_view values,
                      uint32_t shift)
{
    transform job;
    if (describe_extension(&job, graph, domain, extension, values.rows, values.columns, shift,
                           false)) {
        job.views[TRANSFORM_SOURCE] = values;
        record(graph, &job);
    }
}

weft_view weft_extend(weft_graph *graph, weft_domain *domain, weft_view values, unsigned log_blowup,
                      uint32_t shift)
{
    weft_view extension = make_extension(graph, domain, values.rows, values.columns, log_blowup);
    weft_extend_into(graph, domain, extension, values, shift);
    return extension;
}

weft_source weft_source_open(weft_graph *graph, const char *name, size_t rows, size_t columns,
                             weft_layout layout)
{
    weft_require(graph, is_power_of_two(rows) && columns, "source",
                 "it needs a column, and a height that is a power of two");
    weft_view input = layout.column_major ? weft_input(graph, name, rows, columns)
                                          : weft_input(graph, name, columns, rows);
    return (weft_source){input, rows, columns, layout};
}

weft_source weft_goldilocks_source_open(weft_graph *graph, const char *name, size_t elements,
                                        size_t columns)
{
    size_t rows = is_power_of_two(elements) ? element_words(FIELD_GOLDILOCKS) * elements : 0;
    return weft_source_open(graph, name, rows, columns, (weft_layout){.column_major = true});
}

/* A GPU's columns are first copied out of the caller's rows, which is slow for a few at a time. So
 * there are only as many tasks as it takes to use every GPU, and to fit. */
static size_t gpu_read_tasks(const weft_graph *graph, weft_view out, weft_source source,
                             size_t tasks)
{
    const weft_machine *machine = weft_graph_machine(graph);
    if (!machine->gpus || source.layout.column_major) {
        return tasks;
    }
    size_t fitting = machine->gpu_memory
                         ? 8 * out.rows * out.columns * sizeof(uint32_t) / machine->gpu_memory + 1
                         : 1;
    return size_min(tasks,
                    size_max(size_max(machine->gpus, fitting), source.columns / LINE_COLUMNS));
}

static weft_loaded read_columns(weft_graph *graph, transform job, weft_source source, size_t tasks)
{
    tasks = gpu_read_tasks(graph, job.views[TRANSFORM_OUTPUT], source, tasks);
    job.views[TRANSFORM_SOURCE] = source.input;
    job.views[TRANSFORM_LARGEST] = weft_buffer(graph, "largest", tasks, 1);
    job.steps.order = source.layout.column_major ? SOURCE_COLUMNS : SOURCE_ROWS;
    weft_transform_columns(graph, &job, tasks);
    return (weft_loaded){job.views[TRANSFORM_OUTPUT], job.views[TRANSFORM_LARGEST]};
}

/* A run of bit-reversed rows comes from the rows that leave one remainder. */
static weft_loaded read_rows(weft_graph *graph, transform job, weft_source source, size_t tasks)
{
    weft_loaded loaded = {job.views[TRANSFORM_OUTPUT], weft_buffer(graph, "largest", tasks, 1)};
    job.views[TRANSFORM_SOURCE] = source.input;
    job.rows /= tasks;
    job.steps.order = SOURCE_ROWS;
    job.steps.log_parts = log2_of(tasks);
    for (size_t t = 0; t < tasks; t++) {
        job.steps.part = reverse_bits(t, job.steps.log_parts);
        job.views[TRANSFORM_OUTPUT] = weft_row_part(loaded.values, t, tasks);
        job.views[TRANSFORM_LARGEST] = weft_rows(loaded.largest, t, 1);
        weft_transform_task(graph, job);
    }
    return loaded;
}

static weft_loaded load(weft_graph *graph, weft_field field, weft_view values, weft_source source,
                        bool converts)
{
    transform job = {.rows = source.rows, .steps.target.field = field};
    job.views[TRANSFORM_OUTPUT] = values;
    job.steps.scale = converts ? weft_point_shift(field, 1) : 0;
    double operations = 40.0 * (double)source.rows * (double)source.columns;
    if (source.layout.column_major || source.columns < LINE_COLUMNS / 2 ||
        weft_graph_machine(graph)->gpus) {
        size_t tasks = size_min(weft_task_count(graph, operations, SIZE_MAX), source.columns);
        return read_columns(graph, job, source, tasks);
    }
    return read_rows(graph, job, source, weft_row_tiles(graph, operations, source.rows));
}

static bool require_source(weft_graph *graph, weft_source source)
{
    weft_view input = source.input;
    return weft_require(
        graph,
        is_power_of_two(source.rows) && source.columns &&
            source.rows == (source.layout.column_major ? input.rows : input.columns) &&
            source.columns == (source.layout.column_major ? input.columns : input.rows),
        "load", "the source is not as weft_source_open made it");
}

weft_view weft_load_into(weft_graph *graph, weft_field field, weft_view values, weft_source source)
{
    if (!weft_require_field(graph, field, "load") || !require_source(graph, source) ||
        !weft_require(graph, values.rows == source.rows && values.columns == source.columns, "load",
                      "the view and the source differ in shape")) {
        return NO_VIEW;
    }
    return load(graph, field, values, source, !source.layout.montgomery).largest;
}

weft_loaded weft_load(weft_graph *graph, weft_field field, weft_source source)
{
    weft_view values = weft_buffer(graph, "values", source.rows, source.columns);
    return (weft_loaded){values, weft_load_into(graph, field, values, source)};
}

/* Into how many tasks a source can be cut by columns without reading it many times over; or 0. */
static size_t fused_tasks(const weft_graph *graph, const transform *job, weft_source source)
{
    const weft_machine *machine = weft_graph_machine(graph);
    size_t tasks = column_tasks(graph, job);
    if (blocks_per_column(graph, job) > 1) {
        return 0;
    }
    if (machine->gpus || source.layout.column_major || source.columns <= LINE_COLUMNS / 4) {
        return tasks;
    }
    size_t fewer = size_min(tasks, size_max(1, source.columns / LINE_COLUMNS));
    return fewer == tasks || fewer >= 2 * (size_t)machine->cpus ? fewer : 0;
}

weft_view weft_extend_source_into(weft_graph *graph, weft_domain *domain, weft_view extension,
                                  weft_source source, uint32_t shift)
{
    transform job;
    if (!require_source(graph, source) ||
        !describe_extension(&job, graph, domain, extension, source.rows, source.columns, shift,
                            !source.layout.montgomery) ||
        !weft_require(graph,
                      domain->field != FIELD_GOLDILOCKS ||
                          (source.layout.column_major && !source.layout.montgomery),
                      "extend", "a source over Goldilocks has canonical columns")) {
        return NO_VIEW;
    }
    size_t tasks = fused_tasks(graph, &job, source);
    if (tasks) {
        return read_columns(graph, job, source, tasks).largest;
    }
    weft_view values = weft_buffer(graph, "values", source.rows, source.columns);
    weft_view largest = load(graph, domain->field, values, source, false).largest;
    job.views[TRANSFORM_SOURCE] = values;
    record(graph, &job);
    return largest;
}

weft_loaded weft_extend_source(weft_graph *graph, weft_domain *domain, weft_source source,
                               unsigned log_blowup, uint32_t shift)
{
    if (!require_source(graph, source)) {
        return (weft_loaded){0};
    }
    weft_view extension = make_extension(graph, domain, source.rows, source.columns, log_blowup);
    return (weft_loaded){extension,
                         weft_extend_source_into(graph, domain, extension, source, shift)};
}
