/* The opening argument.
 *
 * On the coset g H of n points, p(z) = (z^n - g^n) / (n g^n) * sum of p(x) x / (z - x). The same
 * weights x / (z - x) then give the quotients. Those have degree below n, so they are combined on
 * this one coset, and only the few columns of the result are extended. */
#include "tasks/tasks.h"
#include "weft/fill.h"
#include "weft/fri.h"

/* Shorter runs of a column read memory badly, so wide matrices are cut by columns instead. */
#define SHORTEST_RUN 4096

#define WEIGHT_COST 75.0

struct weft_opening {
    weft_domain *domain;
    opening_arguments arguments;
    weft_opened_matrix *matrices;
    weft_view weights, claims;
    size_t count, rows, degree;
};

KERNEL_FUNCTIONS(point)
KERNEL_FUNCTIONS(weights)
KERNEL_FUNCTIONS(evaluate)
KERNEL_FUNCTIONS(claims)
KERNEL_FUNCTIONS(weigh)
KERNEL_FUNCTIONS(reduce)

static weft_cost point_cost(const weft_task *task)
{
    const opening_arguments *opening = task->arguments;
    return (weft_cost){400.0 * (opening->log_rows + 5), 1, 0};
}

static weft_cost weights_cost(const weft_task *task)
{
    return (weft_cost){WEIGHT_COST * tile_words(task->tiles[2]), (double)task->tiles[2].rows, 0};
}

static weft_cost evaluate_cost(const weft_task *task)
{
    double words = tile_words(task->tiles[0]);
    return (weft_cost){PRODUCT_SUM_COST * words * (double)task->tiles[2].columns, words, 0};
}

static double reduce_operations(double rows, double columns, double degree)
{
    return rows * degree * (PRODUCT_SUM_COST * columns + 150);
}

static weft_cost reduce_cost(const weft_task *task)
{
    weft_tile out = task->tiles[REDUCE_OUTPUT];
    size_t columns = 0;
    for (size_t m = REDUCE_MATRICES; m < task->tile_count; m++) {
        columns += task->tiles[m].columns;
    }
    return (weft_cost){reduce_operations((double)out.rows, (double)columns, (double)out.columns),
                       (double)out.rows, 0};
}

static const weft_task_kind point_kind = {"point", "rw", KERNEL(point), .cost = point_cost};
static const weft_task_kind weights_kind = {"weights", "rrw", KERNEL(weights),
                                            .cost = weights_cost};
static const weft_task_kind evaluate_kind = {"evaluate", "rrw", KERNEL(evaluate),
                                             .cost = evaluate_cost,
                                             .cuda_scratch = weft_cuda_evaluate_scratch};
static const weft_task_kind claims_kind = {"claims", "rrw", KERNEL(claims)};
static const weft_task_kind weigh_kind = {"weigh", "rrw", KERNEL(weigh)};
static const weft_task_kind reduce_kind = {"reduce", "wrrrrr*", KERNEL(reduce),
                                           .cost = reduce_cost};

static void add(weft_graph *graph, const weft_task_kind *kind, opening_arguments arguments,
                size_t rows, weft_view first, weft_view second, weft_view third)
{
    arguments.target = weft_target(graph, arguments.target.field, rows);
    weft_add_task(graph, kind, (weft_view[]){first, second, third}, third.buffer ? 3 : 2,
                  &arguments, sizeof arguments);
}

static void record_weights(weft_graph *graph, const weft_opening *self, weft_view constants)
{
    double operations = WEIGHT_COST * (double)self->rows * (double)self->weights.columns;
    size_t tiles = weft_row_tiles(graph, operations, self->rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view out = weft_row_part(self->weights, t, tiles);
        weft_view table = weft_twiddles(graph, self->domain, false, out.row, out.rows);
        add(graph, &weights_kind, self->arguments, out.rows, constants, table, out);
    }
}

static void record_claims(weft_graph *graph, const weft_opening *self, size_t index,
                          weft_view constants, weft_view claims)
{
    weft_view matrix = self->matrices[index].values;
    opening_arguments arguments = self->arguments;
    arguments.matrices[0].points = self->matrices[index].points;
    weft_view weights = weft_columns(self->weights, 0, arguments.matrices[0].points * self->degree);
    double operations =
        PRODUCT_SUM_COST * (double)self->rows * (double)matrix.columns * (double)weights.columns;
    size_t tasks = weft_task_count(graph, operations, SIZE_MAX);
    size_t shortest = weft_graph_machine(graph)->gpus ? VECTOR_ROWS : SHORTEST_RUN;
    size_t tiles = size_min(tasks, size_max(1, self->rows / shortest));
    size_t groups = size_min(tasks / tiles, matrix.columns);
    weft_view products =
        weft_buffer(graph, "dot products", matrix.columns, tiles * weights.columns);
    for (size_t t = 0; t < tiles; t++) {
        for (size_t g = 0; g < groups; g++) {
            weft_view values = weft_column_part(weft_row_part(matrix, t, tiles), g, groups);
            add(graph, &evaluate_kind, arguments, values.rows, values,
                weft_row_part(weights, t, tiles),
                weft_row_part(weft_column_part(products, t, tiles), g, groups));
        }
    }
    add(graph, &claims_kind, arguments, VECTOR_ROWS, products, constants, claims);
}

static opening_arguments common_arguments(weft_field field, size_t rows, unsigned log_step)
{
    uint32_t shift = weft_field_describe(field)->generator;
    uint32_t inverse_n = weft_scalar_power(field, weft_scalar_invert(field, shift), rows);
    return (opening_arguments){
        .target.field = field,
        .log_rows = log2_of(rows),
        .step = weft_to_montgomery(field, weft_root_of_unity(field, log2_of(rows) - log_step)),
        .inverse_shift_n = weft_to_montgomery(field, inverse_n),
        .shift = weft_point_shift(field, shift),
    };
}

const weft_opening *weft_open(weft_graph *graph, weft_domain *domain,
                              const weft_opened_matrix *matrices, size_t count, weft_view zeta,
                              unsigned log_step)
{
    weft_opening *self = weft_graph_allocate(graph, 1, sizeof *self);
    weft_opened_matrix *kept = weft_graph_allocate(graph, count, sizeof *kept);
    if (!weft_require(graph, count && is_challenge(zeta), "open",
                      "it needs a matrix, and one row of 4 or 5 columns") ||
        !weft_require_domain(graph, domain, matrices[0].values.rows, 1, "open") ||
        !weft_require(graph, log_step <= log2_of(matrices[0].values.rows), "open",
                      "the step is longer than the matrices")) {
        return NULL;
    }
    *self = (weft_opening){domain, .matrices = kept, .count = count,
                           .rows = matrices[0].values.rows, .degree = zeta.columns};
    self->arguments = common_arguments(domain->field, self->rows, log_step);
    size_t points = 0;
    size_t claims = 0;
    for (size_t m = 0; m < count; m++) {
        weft_view values = matrices[m].values;
        if (!weft_require(graph,
                          values.rows == self->rows && matrices[m].points - 1 < WEFT_MAX_POINTS,
                          "open", "the matrices must have one height, and 1 or 2 points each")) {
            return NULL;
        }
        kept[m] = matrices[m];
        points = size_max(points, matrices[m].points);
        claims += values.columns * matrices[m].points;
    }
    weft_view constants = weft_buffer(graph, "points", points * POINT_ROWS, self->degree);
    self->weights = weft_buffer(graph, "weights", self->rows, points * self->degree);
    self->claims = weft_buffer(graph, "claims", claims, self->degree);
    add(graph, &point_kind, self->arguments, 1, zeta, constants, NO_VIEW);
    record_weights(graph, self, constants);
    claims = 0;
    for (size_t m = 0; m < count && !weft_graph_status(graph, NULL); m++) {
        size_t own = matrices[m].values.columns * matrices[m].points;
        record_claims(graph, self, m, constants, weft_rows(self->claims, claims, own));
        claims += own;
    }
    return self;
}

weft_view weft_opening_claims(const weft_opening *opening)
{
    return opening ? opening->claims : NO_VIEW;
}

/* Reduces as many matrices as one kernel takes, from `first` on. Returns the next claim's number.
 */
static size_t reduce_group(weft_graph *graph, const weft_opening *self, weft_view reduced,
                           weft_view powers, size_t first, size_t claim)
{
    weft_field field = self->domain->field;
    opening_arguments arguments = self->arguments;
    arguments.shift =
        weft_point_shift(field, weft_scalar_invert(field, weft_field_describe(field)->generator));
    arguments.first_claim = (uint32_t)claim;
    arguments.count = (unsigned)size_min(KERNEL_MAX_OPENED, self->count - first);
    const weft_opened_matrix *matrices = self->matrices + first;
    size_t columns = 0;
    for (size_t m = 0; m < arguments.count; m++) {
        arguments.matrices[m].columns = (uint32_t)matrices[m].values.columns;
        arguments.matrices[m].points = matrices[m].points;
        columns += matrices[m].values.columns;
        claim += matrices[m].values.columns * matrices[m].points;
    }
    weft_view views[REDUCE_MATRICES + KERNEL_MAX_OPENED] = {
        [REDUCE_POWERS] = powers,
        [REDUCE_SUMS] =
            weft_buffer(graph, "sums", self->weights.columns / self->degree, self->degree),
    };
    add(graph, &weigh_kind, arguments, VECTOR_ROWS, self->claims, powers, views[REDUCE_SUMS]);

    size_t tiles = weft_row_tiles(
        graph, reduce_operations((double)self->rows, (double)columns, (double)self->degree),
        self->rows);
    arguments.target = weft_target(graph, field, self->rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view out = views[REDUCE_OUTPUT] = weft_row_part(reduced, t, tiles);
        views[REDUCE_WEIGHTS] = weft_row_part(self->weights, t, tiles);
        views[REDUCE_INVERSE] = weft_twiddles(graph, self->domain, true, out.row, out.rows);
        for (size_t m = 0; m < arguments.count; m++) {
            views[REDUCE_MATRICES + m] = weft_row_part(matrices[m].values, t, tiles);
        }
        weft_add_task(graph, &reduce_kind, views, REDUCE_MATRICES + arguments.count, &arguments,
                      sizeof arguments);
    }
    return claim;
}

weft_view weft_opening_reduce(weft_graph *graph, const weft_opening *opening, weft_view alpha,
                              unsigned log_blowup)
{
    size_t groups = opening ? divide_up(opening->count, KERNEL_MAX_OPENED) : 1;
    uint32_t *ones = weft_graph_allocate(graph, groups, sizeof *ones);
    if (!weft_require(graph, opening && alpha.columns == opening->degree && log_blowup < 32,
                      "reduce", "it needs an opening, and alpha in the extension of its point")) {
        return NO_VIEW;
    }
    weft_field field = opening->domain->field;
    size_t rows = opening->rows;
    weft_view powers = weft_powers(graph, field, alpha, opening->claims.rows);
    weft_view reduced = weft_buffer(graph, "reduced", rows, groups * alpha.columns);
    for (size_t group = 0, claim = 0; group < groups; group++) {
        claim = reduce_group(graph, opening, weft_column_part(reduced, group, groups), powers,
                             group * KERNEL_MAX_OPENED, claim);
        ones[group] = 1;
    }
    if (groups > 1) {
        weft_view parts = reduced;
        reduced = weft_buffer(graph, "reduced", rows, alpha.columns);
        weft_mix_columns(graph, field, reduced, parts, ones, groups);
    }
    weft_view extension = weft_buffer(graph, "codeword", rows << log_blowup, alpha.columns);
    weft_extend_coset(graph, opening->domain, extension, reduced, 0);
    return extension;
}
