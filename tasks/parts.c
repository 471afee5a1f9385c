/* Blocks on the equal parts of a table. They hand the parts, as the columns of a matrix, to the
 * kernels of the NTT and of the opening argument. */
#include "tasks/tables.h"
#include "tasks/tasks.h"

KERNEL_FUNCTIONS(transform)
KERNEL_FUNCTIONS(evaluate)

static weft_tile side_by_side(weft_tile table, size_t column, size_t rows)
{
    return (weft_tile){table.words ? table.words + column * table.stride : NULL, rows, rows,
                       table.rows / rows};
}

enum { ENCODE_TABLE, ENCODE_TWIDDLES, ENCODE_OUTPUT };

static size_t part_rows(const weft_task *task)
{
    weft_tile table = task->tiles[ENCODE_TABLE];
    return table.rows * table.columns / task->tiles[ENCODE_OUTPUT].columns;
}

/* An element's coefficients lie next to each other in the output. */
static void encode(const weft_task *task, kernel *transform)
{
    weft_tile table = task->tiles[ENCODE_TABLE];
    weft_tile out = task->tiles[ENCODE_OUTPUT];
    for (size_t c = 0; c < table.columns; c++) {
        weft_tile tiles[TRANSFORM_VIEWS] = {
            [TRANSFORM_SOURCE] = side_by_side(table, c, part_rows(task)),
            [TRANSFORM_FORWARD] = task->tiles[ENCODE_TWIDDLES],
            [TRANSFORM_OUTPUT] = {out.words + c * out.stride, out.stride * table.columns, out.rows,
                                  out.columns / table.columns},
        };
        transform(
            &(weft_task){task->arguments, tiles, TRANSFORM_VIEWS, task->scratch, task->stream});
    }
}

static double encode_operations(double words, size_t rows)
{
    return words * (BUTTERFLY_COST / 2 * log2_of(rows) + 10);
}

static weft_cost encode_cost(const weft_task *task)
{
    double words = tile_words(task->tiles[ENCODE_OUTPUT]);
    size_t rows = part_rows(task);
    return (weft_cost){encode_operations(words, rows), rows < VECTOR_ROWS ? 1 : words / 2,
                       words / 2};
}

static size_t encode_scratch(const weft_task *task)
{
    const transform_arguments *steps = task->arguments;
    return steps->group ? 2 * (part_rows(task) + 32) * sizeof(uint32_t) : 0;
}

/* Views: the table, the weights, the sums. */
static weft_task weighing(const weft_task *task, weft_tile tiles[3])
{
    tiles[0] = side_by_side(task->tiles[0], 0, task->tiles[1].rows);
    tiles[1] = task->tiles[1];
    tiles[2] = task->tiles[2];
    return (weft_task){task->arguments, tiles, 3, task->scratch, task->stream};
}

static void weigh(const weft_task *task, kernel *evaluate)
{
    weft_tile tiles[3];
    weft_task inner = weighing(task, tiles);
    evaluate(&inner);
}

static weft_cost weigh_cost(const weft_task *task)
{
    double words = tile_words(task->tiles[0]);
    return (weft_cost){PRODUCT_SUM_COST * words * (double)task->tiles[2].columns, words, 0};
}

static size_t weigh_cuda_scratch(const weft_task *task)
{
    weft_tile tiles[3];
    weft_task inner = weighing(task, tiles);
    return weft_cuda_evaluate_scratch(&inner);
}

static void encode_cpu(const weft_task *task)
{
    encode(task, transform_cpu);
}

static void weigh_cpu(const weft_task *task)
{
    weigh(task, evaluate_cpu);
}

#ifdef WEFT_HAS_CUDA
static void encode_cuda(const weft_task *task)
{
    encode(task, transform_cuda);
}

static void weigh_cuda(const weft_task *task)
{
    weigh(task, evaluate_cuda);
}
#endif

static const weft_task_kind encode_kind = {"ntt", "rrw", KERNEL(encode), .cost = encode_cost,
                                           .scratch = encode_scratch};
static const weft_task_kind weigh_kind = {"evaluate", "rrw", KERNEL(weigh), .cost = weigh_cost,
                                          .cuda_scratch = weigh_cuda_scratch};

weft_view weft_encode_parts(weft_graph *graph, weft_domain *domain, weft_view table,
                            unsigned log_parts, unsigned log_blowup)
{
    size_t rows = table.rows >> log_parts;
    if (!weft_require_domain(graph, domain, rows, two_to(log_blowup), "encode")) {
        return NO_VIEW;
    }
    const weft_machine *machine = weft_graph_machine(graph);
    weft_view out = weft_buffer(graph, "codeword", rows << log_blowup, table.columns << log_parts);
    size_t words = out.rows * out.columns;
    /* An output too large for the caches is made in scratch, if a part stays in them there. */
    bool streams = words * sizeof(uint32_t) > machine->shared_cache * machine->cpus / 4 &&
                   rows * sizeof(uint32_t) <= machine->shared_cache / 2;
    transform_arguments steps = {weft_target(graph, domain->field, rows), .streams = streams,
                                 .group = streams};
    weft_view twiddles = weft_twiddles(graph, domain, false, 0, out.rows);
    size_t tasks =
        weft_task_count(graph, encode_operations((double)words, rows), two_to(log_parts));
    for (size_t t = 0; t < tasks; t++) {
        weft_view views[] = {weft_row_part(table, t, tasks), twiddles,
                             weft_column_part(out, t, tasks)};
        weft_add_task(graph, &encode_kind, views, VIEW_COUNT(views), &steps, sizeof steps);
    }
    return out;
}

void weft_weigh_parts(weft_graph *graph, weft_field field, weft_view sums, weft_view table,
                      weft_view weights)
{
    /* The kernels take a few parts for each reading of the weights. */
    const size_t fewest_parts = 4;
    opening_arguments arguments = {weft_target(graph, field, weights.rows),
                                   .matrices[0].points = 1};
    size_t tasks = weft_task_count(graph, PRODUCT_SUM_COST * (double)(table.rows * sums.columns),
                                   size_max(1, sums.rows / fewest_parts));
    for (size_t t = 0; t < tasks; t++) {
        weft_view views[] = {weft_row_part(table, t, tasks), weights,
                             weft_row_part(sums, t, tasks)};
        weft_add_task(graph, &weigh_kind, views, VIEW_COUNT(views), &arguments, sizeof arguments);
    }
}
