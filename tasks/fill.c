/* Filling, combining and rearranging columns. */
#include "weft/fill.h"

#include "kernels/fill.h"
#include "tasks/tasks.h"

#define RANDOM_COST 150.0
#define MOVE_COST 40.0

struct weft_generator {
    weft_field field;
    weft_view seed;
    size_t streams; /* that are used up */
};

KERNEL_FUNCTIONS(randomise)
KERNEL_FUNCTIONS(mix)
KERNEL_FUNCTIONS(repeat_rows)
KERNEL_FUNCTIONS(join_rows)

static weft_cost randomise_cost(const weft_task *task)
{
    double words = tile_words(task->tiles[0]);
    return (weft_cost){RANDOM_COST * words, words / BLOCK_ELEMENTS, 0};
}

/* Memory bounds the others. */
static weft_cost move_cost(const weft_task *task)
{
    return (weft_cost){MOVE_COST * (tile_words(task->tiles[0]) + tile_words(task->tiles[1])),
                       (double)task->tiles[0].rows, 0};
}

static const weft_task_kind randomise_kind = {"randomise", "wr", KERNEL(randomise),
                                              .cost = randomise_cost};
static const weft_task_kind mix_kind = {"mix", "wrr", KERNEL(mix), .cost = move_cost};
static const weft_task_kind repeat_kind = {"repeat rows", "wr", KERNEL(repeat_rows),
                                           .cost = move_cost};
static const weft_task_kind join_kind = {"join rows", "wr", KERNEL(join_rows), .cost = move_cost};

static double view_words(weft_view view)
{
    return (double)view.rows * (double)view.columns;
}

weft_generator *weft_generator_open(weft_graph *graph, weft_field field, weft_view seed)
{
    weft_generator *generator = weft_graph_allocate(graph, 1, sizeof *generator);
    if (!weft_require_field(graph, field, "generator") ||
        !weft_require(graph, seed.rows == WEFT_GENERATOR_SEED_WORDS && seed.columns == 1,
                      "generator", "the seed must be a column of 8 words")) {
        return NULL;
    }
    *generator = (weft_generator){field, seed, 0};
    return generator;
}

void weft_randomise(weft_graph *graph, weft_generator *generator, weft_view elements)
{
    if (!weft_require(graph, generator && elements.columns <= UINT32_MAX - generator->streams,
                      "randomise", "it needs a generator that has streams left") ||
        !weft_require(graph, elements.rows / BLOCK_ELEMENTS < UINT32_MAX / 2, "randomise",
                      "a column is longer than a stream") ||
        !elements.buffer) {
        return;
    }
    size_t tasks = weft_task_count(graph, RANDOM_COST * view_words(elements), SIZE_MAX);
    size_t groups = size_min(tasks, elements.columns);
    size_t height = divide_up(elements.rows, tasks / groups * RANDOM_RUN_ROWS) * RANDOM_RUN_ROWS;
    fill_arguments place = {.target = weft_target(graph, generator->field, VECTOR_ROWS)};
    for (size_t group = 0; group < groups; group++) {
        weft_view columns = weft_column_part(elements, group, groups);
        place.first_stream = (uint32_t)generator->streams;
        generator->streams += columns.columns;
        for (place.first_row = 0; place.first_row < elements.rows; place.first_row += height) {
            weft_view views[] = {weft_rows(columns, place.first_row,
                                           size_min(height, elements.rows - place.first_row)),
                                 generator->seed};
            weft_add_task(graph, &randomise_kind, views, VIEW_COUNT(views), &place, sizeof place);
        }
    }
}

void weft_mix_columns(weft_graph *graph, weft_field field, weft_view sum, weft_view parts,
                      const uint32_t *weights, size_t count)
{
    uint32_t *words = weft_graph_allocate(graph, count + 1, sizeof *words);
    if (!weft_require_field(graph, field, "mix") ||
        !weft_require(graph,
                      parts.columns == count * sum.columns && (!count || parts.rows == sum.rows),
                      "mix", "each part must have the shape of the sum")) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = weft_to_montgomery(field, weights[i]);
    }
    weft_view factors = weft_constant(graph, "weights", words, count, 1);
    kernel_target target = weft_target(graph, field, VECTOR_ROWS);
    size_t tiles =
        weft_row_tiles(graph, MOVE_COST * (view_words(sum) + view_words(parts)), sum.rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[] = {weft_row_part(sum, t, tiles), weft_row_part(parts, t, tiles), factors};
        weft_add_task(graph, &mix_kind, views, VIEW_COUNT(views), &target, sizeof target);
    }
}

static void rearrange(weft_graph *graph, const weft_task_kind *kind, weft_view out, weft_view in,
                      unsigned log_count)
{
    size_t tiles = weft_row_tiles(graph, 2 * MOVE_COST * view_words(out), out.rows);
    /* No arithmetic is done, so any field's kernel serves. */
    fill_arguments place = {weft_target(graph, WEFT_BABYBEAR, out.rows), .log_count = log_count};
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[] = {weft_row_part(out, t, tiles),
                             kind == &join_kind ? weft_row_part(in, t, tiles) : in};
        place.first_row = views[0].row;
        weft_add_task(graph, kind, views, VIEW_COUNT(views), &place, sizeof place);
    }
}

weft_view weft_repeat_rows(weft_graph *graph, weft_view matrix, unsigned log_repeats)
{
    if (!weft_require(graph, matrix.rows && log_repeats < 32 && matrix.rows < two_to(32),
                      "repeat rows", "it needs a matrix, and fewer than 2^32 rows and repeats")) {
        return NO_VIEW;
    }
    weft_view out = weft_buffer(graph, "repeated rows", matrix.rows << log_repeats, matrix.columns);
    rearrange(graph, &repeat_kind, out, matrix, log_repeats);
    return out;
}

weft_view weft_join_rows(weft_graph *graph, weft_view matrix, unsigned log_run)
{
    if (!weft_require(graph, is_power_of_two(matrix.rows) && log_run <= log2_of(matrix.rows),
                      "join rows", "the height must be a power of two, and at least a run")) {
        return NO_VIEW;
    }
    weft_view out =
        weft_buffer(graph, "joined rows", matrix.rows >> log_run, matrix.columns << log_run);
    rearrange(graph, &join_kind, out, matrix, log_run);
    return out;
}
