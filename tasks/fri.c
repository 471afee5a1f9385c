/* Powers, batch inversion and the FRI fold. */
#include "weft/fri.h"

#include "kernels/fill.h"
#include "tasks/tasks.h"

KERNEL_FUNCTIONS(powers)
KERNEL_FUNCTIONS(invert)
KERNEL_FUNCTIONS(fold)
KERNEL_FUNCTIONS(roll_in)

/* Of one product in the extension. */
static double product_cost(size_t degree)
{
    return (double)degree * (PRODUCT_SUM_COST * (double)degree + MULTIPLY_COST);
}

static weft_cost powers_cost(const weft_task *task)
{
    weft_tile out = task->tiles[1];
    return (weft_cost){product_cost(out.columns) * (double)out.rows, (double)out.rows, 0};
}

static double inversion_cost(size_t degree)
{
    return product_cost(degree) * ((double)degree + 1);
}

static weft_cost invert_cost(const weft_task *task)
{
    weft_tile out = task->tiles[1];
    return (weft_cost){inversion_cost(out.columns) * (double)out.rows, (double)out.rows, 0};
}

static weft_cost fold_cost(const weft_task *task)
{
    weft_tile in = task->tiles[0];
    return (weft_cost){1.5 * product_cost(in.columns) * (double)in.rows,
                       (double)task->tiles[3].rows, 0};
}

static weft_cost roll_cost(const weft_task *task)
{
    weft_tile out = task->tiles[0];
    return (weft_cost){product_cost(out.columns) * (double)out.rows, (double)out.rows, 0};
}

static const weft_task_kind roll_kind = {"roll in", "mrr", KERNEL(roll_in), .cost = roll_cost};
static const weft_task_kind powers_kind = {"powers", "rw", KERNEL(powers), .cost = powers_cost};
static const weft_task_kind invert_kind = {"invert", "rw", KERNEL(invert), .cost = invert_cost};
static const weft_task_kind fold_kind = {"fold", "rrrw", KERNEL(fold), .cost = fold_cost};

weft_view weft_powers(weft_graph *graph, weft_field field, weft_view base, size_t count)
{
    if (!weft_require_field(graph, field, "powers") ||
        !weft_require(graph, is_challenge(base) && count < two_to(31), "powers",
                      "it needs one row of 4 or 5 columns, and a count below 2^31")) {
        return NO_VIEW;
    }
    weft_view powers = weft_buffer(graph, "powers", count, base.columns);
    size_t tiles = weft_row_tiles(graph, product_cost(base.columns) * (double)count, count);
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[] = {base, weft_row_part(powers, t, tiles)};
        range_arguments arguments = {weft_target(graph, field, VECTOR_ROWS), views[1].row};
        weft_add_task(graph, &powers_kind, views, VIEW_COUNT(views), &arguments, sizeof arguments);
    }
    return powers;
}

weft_view weft_invert(weft_graph *graph, weft_field field, weft_view elements)
{
    if (!weft_require_field(graph, field, "invert") ||
        !weft_require(graph, elements.columns == 1 || is_extension_degree(elements.columns),
                      "invert", "an element has 1, 4 or 5 columns")) {
        return NO_VIEW;
    }
    weft_view inverses = weft_buffer(graph, "inverses", elements.rows, elements.columns);
    size_t tiles = weft_row_tiles(graph, inversion_cost(elements.columns) * (double)elements.rows,
                                  elements.rows);
    range_arguments arguments = {weft_target(graph, field, VECTOR_ROWS), 0};
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[] = {weft_row_part(elements, t, tiles), weft_row_part(inverses, t, tiles)};
        weft_add_task(graph, &invert_kind, views, VIEW_COUNT(views), &arguments, sizeof arguments);
    }
    return inverses;
}

weft_view weft_fold(weft_graph *graph, weft_domain *domain, weft_view values, weft_view beta,
                    unsigned log_arity)
{
    if (!weft_require_domain(graph, domain, values.rows, 1, "fold") ||
        !weft_require(graph, is_challenge(beta) && beta.columns == values.columns, "fold",
                      "beta must be one row of the values' extension") ||
        !weft_require(graph,
                      log_arity && log_arity <= WEFT_MAX_LOG_FOLD && values.rows >> log_arity,
                      "fold", "the arity must be from 2 to 256, and at most the height")) {
        return NO_VIEW;
    }
    weft_view folded = weft_buffer(graph, "folded", values.rows >> log_arity, values.columns);
    size_t tiles = weft_row_tiles(graph, 1.5 * product_cost(values.columns) * (double)values.rows,
                                  folded.rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view out = weft_row_part(folded, t, tiles);
        weft_view views[] = {weft_row_part(values, t, tiles), beta,
                             weft_twiddles(graph, domain, true, 0, values.rows), out};
        /* One vector of rows is enough for this kernel. */
        range_arguments arguments = {weft_target(graph, domain->field, VECTOR_ROWS / 16 * out.rows),
                                     out.row};
        weft_add_task(graph, &fold_kind, views, VIEW_COUNT(views), &arguments, sizeof arguments);
    }
    return folded;
}

void weft_roll_in(weft_graph *graph, weft_field field, weft_view folded, weft_view values,
                  weft_view beta, unsigned log_arity)
{
    if (!weft_require_field(graph, field, "roll in") ||
        !weft_require(graph,
                      is_challenge(beta) && beta.columns == folded.columns &&
                          values.columns == folded.columns && values.rows == folded.rows &&
                          log_arity <= WEFT_MAX_LOG_FOLD,
                      "roll in",
                      "it needs two columns of one height, and a fold's beta and arity")) {
        return;
    }
    size_t tiles =
        weft_row_tiles(graph, product_cost(beta.columns) * (double)folded.rows, folded.rows);
    fill_arguments fold = {weft_target(graph, field, VECTOR_ROWS), .log_count = log_arity};
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[] = {weft_row_part(folded, t, tiles), weft_row_part(values, t, tiles),
                             beta};
        weft_add_task(graph, &roll_kind, views, VIEW_COUNT(views), &fold, sizeof fold);
    }
}
