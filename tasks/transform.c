/* The tasks of a transform, and the two ways to tile it. */
#include "tasks/transform.h"

/* So many columns of a caller's row make its cache lines and pages worth fetching. */
#define GROUP_COLUMNS 32
#define FEWEST_GROUP_COLUMNS 16

KERNEL_FUNCTIONS(transform)
/* a GPU never gets part of a column */
TASK_FUNCTION(layers_cpu, weft_cpu_kernels(TASK_TARGET)->layers)

/* A word of a wide element costs as many times more as the element has words. */
static double count_operations(weft_field field, size_t rows, size_t columns, size_t cosets,
                               size_t transforms)
{
    double layer = BUTTERFLY_COST / 2 * (double)element_words(field);
    double per_word = layer * log2_of(rows) * (double)transforms + 10.0 * (double)cosets;
    return (double)rows * (double)columns * per_word;
}

static size_t source_rows(const weft_task *task)
{
    const transform_arguments *steps = task->arguments;
    weft_tile source = task->tiles[TRANSFORM_SOURCE];
    if (steps->order == SOURCE_ROWS) {
        return source.columns >> steps->log_parts;
    }
    return source.rows ? source.rows : task->tiles[TRANSFORM_OUTPUT].rows;
}

static weft_cost transform_cost(const weft_task *task)
{
    const transform_arguments *steps = task->arguments;
    weft_tile out = task->tiles[TRANSFORM_OUTPUT];
    size_t rows = source_rows(task);
    size_t cosets = out.rows / rows;
    size_t transforms = (task->tiles[TRANSFORM_INVERSE].rows > 0) +
                        (task->tiles[TRANSFORM_FORWARD].rows ? cosets - steps->keeps_source : 0);
    return (weft_cost){count_operations(steps->target.field, rows, out.columns, cosets, transforms),
                       rows < VECTOR_ROWS ? 1 : tile_words(out) / 2, tile_words(out) / 2};
}

static size_t transform_scratch(const weft_task *task)
{
    const transform_arguments *steps = task->arguments;
    return steps->group ? (steps->group + 1) * (source_rows(task) + 32) * sizeof(uint32_t) : 0;
}

static const weft_task_kind transform_kind = {"ntt", "rrrrww", KERNEL(transform),
                                              .cost = transform_cost, .scratch = transform_scratch};
static const weft_task_kind in_place_kind = {"ntt", "rrrrwm", KERNEL(transform),
                                             .cost = transform_cost, .scratch = transform_scratch};

static weft_cost layers_cost(const weft_task *task)
{
    size_t parts = task->tile_count - 1;
    double words = tile_words(task->tiles[1]) * (double)parts;
    return (weft_cost){words * (BUTTERFLY_COST / 2 * log2_of(parts) + 10), words / 4, 0};
}

static const weft_task_kind layers_kind = {"ntt layers", "rm*", .cpu = layers_cpu,
                                           .cost = layers_cost};

double weft_transform_operations(const transform *job)
{
    weft_view out = job->views[TRANSFORM_OUTPUT];
    size_t cosets = out.rows / job->rows;
    return count_operations(job->steps.target.field, job->rows, out.columns, cosets, cosets + 1);
}

/* Columns are worked on in scratch while that stays in the caches. */
static size_t scratch_columns(const transform *job)
{
    size_t fitting = job->scratch / (job->rows * sizeof(uint32_t));
    size_t columns = job->views[TRANSFORM_OUTPUT].columns;
    if (!job->views[TRANSFORM_FORWARD].buffer || fitting < 2) {
        return 0;
    }
    if (job->steps.order != SOURCE_ROWS) {
        return 1;
    }
    size_t group =
        size_min(columns, fitting / 4 < GROUP_COLUMNS ? FEWEST_GROUP_COLUMNS : GROUP_COLUMNS);
    return group < fitting ? group : 0;
}

void weft_transform_task(weft_graph *graph, transform job)
{
    job.steps.target = weft_target(graph, job.steps.target.field, job.rows);
    job.steps.group = scratch_columns(&job);
    weft_add_task(graph, job.views[TRANSFORM_SOURCE].buffer ? &transform_kind : &in_place_kind,
                  job.views, TRANSFORM_VIEWS, &job.steps, sizeof job.steps);
}

void weft_transform_columns(weft_graph *graph, const transform *job, size_t count)
{
    size_t columns = job->views[TRANSFORM_OUTPUT].columns;
    /* Whole squares of the transposition, where there are enough of them. */
    size_t unit = columns >= FEWEST_GROUP_COLUMNS * count ? FEWEST_GROUP_COLUMNS : 1;
    size_t units = divide_up(columns, unit);
    for (size_t t = 0; t < count; t++) {
        size_t first = units * t / count * unit;
        size_t width = size_min(units * (t + 1) / count * unit, columns) - first;
        transform part = *job;
        part.views[TRANSFORM_SOURCE] = (job->steps.order == SOURCE_ROWS ? weft_rows : weft_columns)(
            job->views[TRANSFORM_SOURCE], first, width);
        part.views[TRANSFORM_OUTPUT] = weft_columns(job->views[TRANSFORM_OUTPUT], first, width);
        part.views[TRANSFORM_LARGEST] = weft_rows(job->views[TRANSFORM_LARGEST], t, 1);
        weft_transform_task(graph, part);
    }
}

/* One pass over the blocks of `size` rows, in as many tasks as there are blocks in the end. */
static void record_pass(weft_graph *graph, const transform *job, weft_view column, size_t coset,
                        size_t size, size_t parts, size_t blocks, bool inverse)
{
    size_t count = job->rows / size;
    size_t slices = blocks / count;
    weft_view views[5] = {job->views[inverse ? TRANSFORM_INVERSE : TRANSFORM_FORWARD]};
    for (size_t t = 0; t < blocks; t++) {
        weft_view block = weft_row_part(column, t / slices, count);
        for (size_t i = 0; i < parts; i++) {
            views[1 + i] = weft_row_part(weft_row_part(block, i, parts), t % slices, slices);
        }
        layers_arguments arguments = {weft_target(graph, job->domain->field, views[1].rows),
                                      coset * count + t / slices, inverse};
        weft_add_task(graph, &layers_kind, views, 1 + parts, &arguments, sizeof arguments);
    }
}

/* The layers that pair rows of different blocks. */
static void record_layers(weft_graph *graph, const transform *job, weft_view column, size_t coset,
                          size_t blocks, bool inverse)
{
    for (size_t done = 1; done < blocks;) {
        size_t parts = size_min(4, blocks / done);
        size_t size = inverse ? job->rows / blocks * done * parts : job->rows / done;
        record_pass(graph, job, column, coset, size, parts, blocks, inverse);
        done *= parts;
    }
}

/* A task for each block, with the one step that `step` names, or none. */
static void record_blocks(weft_graph *graph, const transform *job, weft_view to, weft_view from,
                          int step, size_t coset, size_t blocks)
{
    for (size_t b = 0; b < blocks; b++) {
        transform part = {.rows = job->rows / blocks, .steps.target = job->steps.target};
        part.steps.source_coset = part.steps.first_coset = coset * blocks + b;
        part.steps.scale = step == TRANSFORM_INVERSE ? job->steps.scale : 0;
        part.views[step] =
            step == TRANSFORM_SCALE ? weft_row_part(job->views[step], b, blocks) : job->views[step];
        part.views[TRANSFORM_SOURCE] = weft_row_part(from, b, blocks);
        part.views[TRANSFORM_OUTPUT] = weft_row_part(to, b, blocks);
        weft_transform_task(graph, part);
    }
}

static void split_column(weft_graph *graph, const transform *job, weft_view out, weft_view source,
                         size_t blocks)
{
    bool evaluates = job->views[TRANSFORM_FORWARD].buffer;
    size_t source_coset = job->steps.source_coset;
    weft_view coefficients = source;
    if (job->views[TRANSFORM_INVERSE].buffer) {
        coefficients = evaluates ? weft_buffer(graph, "coefficients", job->rows, 1) : out;
        record_blocks(graph, job, coefficients, source, TRANSFORM_INVERSE, source_coset, blocks);
        record_layers(graph, job, coefficients, source_coset, blocks, true);
    }
    for (size_t coset = 0; evaluates && coset < out.rows / job->rows; coset++) {
        weft_view values = weft_rows(out, coset * job->rows, job->rows);
        if (job->steps.keeps_source && coset == source_coset) {
            record_blocks(graph, job, values, source, TRANSFORM_SOURCE, coset, blocks);
            continue;
        }
        record_blocks(graph, job, values, coefficients, TRANSFORM_SCALE, coset, blocks);
        record_layers(graph, job, values, coset, blocks, false);
        record_blocks(graph, job, values, NO_VIEW, TRANSFORM_FORWARD, coset, blocks);
    }
}

void weft_transform_blocks(weft_graph *graph, const transform *job, size_t blocks)
{
    for (size_t c = 0; c < job->views[TRANSFORM_OUTPUT].columns; c++) {
        split_column(graph, job, weft_columns(job->views[TRANSFORM_OUTPUT], c, 1),
                     weft_columns(job->views[TRANSFORM_SOURCE], c, 1), blocks);
    }
}
