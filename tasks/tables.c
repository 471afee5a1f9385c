/* Stacks of columns, their fingerprints and counts, and WHIR's weights. */
#include "tasks/tables.h"

#include <string.h>

#include "kernels/row_hash.h"
#include "kernels/table_arguments.h"
#include "tasks/tasks.h"

#define STACK_COST 40.0
/* Of one row, which gains nothing from lanes. */
#define FIND_COST 30.0
/* Rows whose slots are fetched together. */
#define INDEXED_ROWS 256

KERNEL_FUNCTIONS(stack_columns)
KERNEL_FUNCTIONS(fingerprint_rows)
KERNEL_FUNCTIONS(add_table)
KERNEL_FUNCTIONS(find_rows)
KERNEL_FUNCTIONS(count_rows)
KERNEL_FUNCTIONS(scatter_rows)
KERNEL_FUNCTIONS(expand_point)

static weft_cost stack_cost(const weft_task *task)
{
    double rows = (double)task->tiles[STACK_COLUMNS].rows;
    return (weft_cost){STACK_COST * rows * (double)(task->tile_count - STACK_COLUMNS), rows, 0};
}

static double fingerprint_operations(double words, size_t columns)
{
    return words * (2 * MULTIPLY_COST + PRODUCT_SUM_COST * (double)columns);
}

static weft_cost fingerprint_cost(const weft_task *task)
{
    weft_tile out = task->tiles[FINGERPRINT_OUTPUT];
    size_t columns = ((const row_arguments *)task->arguments)->columns;
    return (weft_cost){fingerprint_operations(tile_words(out), columns), (double)out.rows, 0};
}

static weft_cost find_cost(const weft_task *task)
{
    double rows = (double)task->tiles[FIND_OUTPUT].rows;
    size_t columns = ((const row_arguments *)task->arguments)->columns;
    return (weft_cost){FIND_COST * rows * (double)columns, 1, rows};
}

static weft_cost count_cost(const weft_task *task)
{
    double rows = (double)(task->tiles[0].rows + task->tiles[1].rows);
    return (weft_cost){10 * rows, 1, rows};
}

static weft_cost expand_cost(const weft_task *task)
{
    return (weft_cost){4 * MULTIPLY_COST * tile_words(task->tiles[0]), 1, 0};
}

static const weft_task_kind stack_kind = {"stack", "rrww*", KERNEL(stack_columns),
                                          .cost = stack_cost};
static const weft_task_kind fingerprint_kind = {"fingerprints", "wrrr", KERNEL(fingerprint_rows),
                                                .cost = fingerprint_cost};
static const weft_task_kind find_kind = {"find rows", "wrrr", KERNEL(find_rows), .cost = find_cost};
static const weft_task_kind count_kind = {"count rows", "rww", KERNEL(count_rows),
                                          .cost = count_cost};
static const weft_task_kind scatter_kind = {"scatter", "wrr", KERNEL(scatter_rows)};
static const weft_task_kind add_kind = {"add", "mr", KERNEL(add_table)};
static const weft_task_kind expand_kind = {"expand point", "wr", KERNEL(expand_point),
                                           .cost = expand_cost};

static weft_view source_rows(weft_source source, size_t first, size_t count)
{
    first = size_min(first, source.rows);
    count = size_min(count, source.rows - first);
    return (source.layout.column_major ? weft_rows : weft_columns)(source.input, first, count);
}

weft_loaded weft_stack_source(weft_graph *graph, weft_field field, weft_source source,
                              unsigned log_rows)
{
    size_t rows = two_to(log_rows);
    size_t columns = two_to(log2_of(2 * source.columns - 1));
    weft_view *views = weft_graph_allocate(graph, STACK_COLUMNS + columns, sizeof *views);
    if (!weft_require_field(graph, field, "stack")) {
        return (weft_loaded){0};
    }
    size_t tiles = weft_row_tiles(graph, STACK_COST * (double)rows * (double)columns, rows);
    size_t height = rows / tiles;
    weft_loaded loaded = {weft_buffer(graph, "table", rows * columns, 1),
                          weft_buffer(graph, "largest", tiles, 1)};
    stack_arguments arguments = {weft_target(graph, field, height), source.layout};
    for (size_t t = 0; t < tiles; t++) {
        views[STACK_SOURCE] = source_rows(source, t * height, height);
        views[STACK_FIRST_ROW] = source_rows(source, 0, 1);
        views[STACK_LARGEST] = weft_rows(loaded.largest, t, 1);
        for (size_t c = 0; c < columns; c++) {
            views[STACK_COLUMNS + c] = weft_rows(loaded.values, c * rows + t * height, height);
        }
        weft_add_task(graph, &stack_kind, views, STACK_COLUMNS + columns, &arguments,
                      sizeof arguments);
    }
    return loaded;
}

/* Shares out the first view, which has a row for each of the stack's. The second is the stack, of
 * which a task gets only the stretch that it reads. */
static void record_by_rows(weft_graph *graph, const weft_task_kind *kind, weft_view views[4],
                           row_arguments arguments, double operations)
{
    weft_view out = views[0];
    weft_view stack = views[1];
    size_t tiles = weft_row_tiles(graph, operations, out.rows);
    size_t height = out.rows / tiles;
    for (size_t t = 0; t < tiles; t++) {
        views[0] = weft_row_part(out, t, tiles);
        views[1] = weft_rows(stack, t * height, (arguments.columns - 1) * out.rows + height);
        weft_add_task(graph, kind, views, 4, &arguments, sizeof arguments);
    }
}

weft_view weft_fingerprints(weft_graph *graph, weft_field field, row_stack stack, weft_view weights,
                            weft_view offset)
{
    size_t rows = two_to(stack.log_rows);
    weft_view out = weft_buffer(graph, "fingerprints", rows, offset.columns);
    row_arguments arguments = {weft_target(graph, field, rows), stack.columns,
                               .log_rows = stack.log_rows};
    record_by_rows(graph, &fingerprint_kind, (weft_view[]){out, stack.table, weights, offset},
                   arguments, fingerprint_operations((double)(rows * out.columns), stack.columns));
    return out;
}

void weft_index_rows(row_index index, const uint32_t *words, row_stack shape, size_t rows)
{
    row_slots slots = {index.slots, index.count, {words, shape.log_rows, shape.columns}};
    uint64_t hashes[INDEXED_ROWS];
    memset(index.slots, 0xff, index.count * sizeof *index.slots);
    for (size_t first = 0; first < rows; first += INDEXED_ROWS) {
        size_t count = size_min(INDEXED_ROWS, rows - first);
        hash_rows(hashes, slots.table, first, count, index.key);
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(index.slots + (hashes[i] & (index.count - 1)), 1, 2);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t *slot = index.slots + slot_of(slots, slots.table, first + i, hashes[i]);
            *slot = *slot == NO_ROW ? tag_of(slots, hashes[i]) | (uint32_t)(first + i) : *slot;
        }
    }
}

row_counts weft_count_rows(weft_graph *graph, weft_field field, row_stack values, row_stack table,
                           weft_view slots, uint64_t key)
{
    weft_view found = weft_buffer(graph, "found rows", two_to(values.log_rows), 1);
    row_arguments arguments = {weft_target(graph, field, 1), values.columns, values.log_rows,
                               table.log_rows, key};
    /* Tiles are sized for work in lanes. */
    record_by_rows(graph, &find_kind, (weft_view[]){found, values.table, table.table, slots},
                   arguments, 8 * FIND_COST * (double)(found.rows * values.columns));
    row_counts made = {weft_buffer(graph, "multiplicities", two_to(table.log_rows), 1),
                       weft_buffer(graph, "missing row", 1, 1)};
    weft_add_task(graph, &count_kind, (weft_view[]){found, made.counts, made.missing}, 3,
                  &arguments.target, sizeof arguments.target);
    return made;
}

static weft_view scatter(weft_graph *graph, weft_field field, size_t rows, weft_view places,
                         weft_view values, uint32_t scale)
{
    weft_view out = weft_buffer(graph, "scattered", rows, values.columns);
    scatter_arguments arguments = {weft_target(graph, field, 1), scale};
    weft_add_task(graph, &scatter_kind, (weft_view[]){out, places, values}, 3, &arguments,
                  sizeof arguments);
    return out;
}

weft_view weft_scatter(weft_graph *graph, weft_field field, size_t rows, weft_view places,
                       weft_view values)
{
    return scatter(graph, field, rows, places, values, 0);
}

/* The sums are the coefficients of the polynomial that is n times weights[i] at w^-indices[i]. One
 * NTT costs less than the powers of even a few dozen points. */
void weft_add_powers(weft_graph *graph, weft_domain *domain, weft_view table, unsigned log_order,
                     weft_view indices, weft_view weights)
{
    size_t order = two_to(log_order);
    if (!weft_require_domain(graph, domain, order, 1, "powers")) {
        return;
    }
    weft_view values = scatter(graph, domain->field, order, indices, weights,
                               weft_to_montgomery(domain->field, (uint32_t)order));
    weft_view sums = weft_rows(weft_inverse_ntt(graph, domain, values), 0, table.rows);
    kernel_target target = weft_target(graph, domain->field, table.rows);
    size_t tiles = weft_row_tiles(graph, 10 * (double)(table.rows * table.columns), table.rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[] = {weft_row_part(table, t, tiles), weft_row_part(sums, t, tiles)};
        weft_add_task(graph, &add_kind, views, VIEW_COUNT(views), &target, sizeof target);
    }
}

weft_view weft_expand_point(weft_graph *graph, weft_field field, weft_view z, unsigned variables)
{
    weft_view point = weft_buffer(graph, "point", variables, z.columns);
    kernel_target target = weft_target(graph, field, 1);
    weft_add_task(graph, &expand_kind, (weft_view[]){point, z}, 2, &target, sizeof target);
    return point;
}
