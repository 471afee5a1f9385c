/* A sumcheck's rounds, for sums of products. */
#include "tasks/multilinear.h"

TABLE_FUNCTIONS(round_sums)
TABLE_FUNCTIONS(total)

/* Planning joins tasks that are shorter than this part of a grain. */
#define ROUND_TASKS_PER_GRAIN 4

size_t weft_round_tiles(const weft_graph *graph, double operations, size_t limit)
{
    const weft_machine *machine = weft_graph_machine(graph);
    size_t one_each = machine->gpus ? 1 : size_min(limit, 2 * (size_t)machine->cpus - 1);
    return size_max(weft_task_count(graph, operations, limit),
                    weft_task_count(graph, ROUND_TASKS_PER_GRAIN * operations, one_each));
}

size_t weft_cuda_sum_scratch(const weft_task *task)
{
    (void)task;
    return CUDA_SUM_SCRATCH;
}

static const weft_task_kind total_kind = {"total", "rw", KERNEL(total)};

void weft_total(weft_graph *graph, table_target target, weft_view out, weft_view parts)
{
    weft_add_task(graph, &total_kind, (weft_view[]){parts, out}, 2, &target, sizeof target);
}

/* For each pair of rows. */
static double pair_cost(const sum_arguments *sum, size_t points, bool fixes)
{
    size_t products = fixes ? 2 * sum->table_count : 0;
    for (unsigned p = 0; p < sum->product_count; p++) {
        products += points * size_max(sum->products[p].count - 1, 1);
    }
    return (double)products * extension_cost(sum->target.degree);
}

static weft_cost round_sums_cost(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    double each = pair_cost(task->arguments, tiles[SUM_OUTPUT].rows, tiles[SUM_CHALLENGE].rows);
    double pairs = (double)tiles[SUM_TABLES].rows;
    return (weft_cost){each * pairs, pairs, 0};
}

static size_t round_sums_scratch(const weft_task *task)
{
    (void)task;
    return SUM_SCRATCH;
}

#define READ_TABLES "rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr"
_Static_assert(SUM_TABLES + sizeof READ_TABLES - 1 == SUM_OUTPUT, "a letter for each view");

static const weft_task_kind round_sums_kind = {"round sums",
                                               "rr" READ_TABLES "w*",
                                               KERNEL(round_sums),
                                               .cost = round_sums_cost,
                                               .scratch = round_sums_scratch,
                                               .cuda_scratch = weft_cuda_sum_scratch};

static const char *sum_problem(const weft_sum *sum)
{
    if (!sum->table_count || sum->table_count > WEFT_MAX_SUM_TABLES || !sum->product_count ||
        sum->product_count > WEFT_MAX_SUM_PRODUCTS) {
        return "a sum has from 1 to 8 tables, and from 1 to 8 products";
    }
    for (size_t t = 0; t < sum->table_count; t++) {
        if (!is_table(sum->tables[t], sum->extension_degree) ||
            sum->tables[t].rows != sum->tables[0].rows) {
            return "the tables must have one power of two of rows, of the field or its extension";
        }
    }
    for (size_t p = 0; p < sum->product_count; p++) {
        const weft_product *product = &sum->products[p];
        if (!product->count || product->count > WEFT_MAX_SUM_FACTORS) {
            return "a product has from 1 to 4 factors";
        }
        for (unsigned i = 0; i < product->count; i++) {
            if (product->factors[i] >= sum->table_count) {
                return "a factor is not one of the tables";
            }
        }
    }
    if (sum->coefficients.buffer && (sum->coefficients.rows != sum->product_count ||
                                     sum->coefficients.columns != sum->extension_degree)) {
        return "the coefficients must be a row of the extension for each product";
    }
    return NULL;
}

static bool require_sum(weft_graph *graph, const weft_sum *sum, weft_view challenge)
{
    if (!weft_require_extension(graph, sum->field, sum->extension_degree, "sumcheck")) {
        return false;
    }
    const char *problem = sum_problem(sum);
    return weft_require(graph, !problem, "sumcheck", problem) &&
           weft_require(graph,
                        !challenge.buffer ||
                            (challenge.rows == 1 && challenge.columns == sum->extension_degree),
                        "sumcheck", "the challenge must be one row of the extension") &&
           weft_require(graph, sum->tables[0].rows >= (challenge.buffer ? 4U : 2U), "sumcheck",
                        "no variable is left for a round");
}

static size_t degree_of(const weft_sum *sum)
{
    size_t degree = 0;
    for (size_t p = 0; p < sum->product_count; p++) {
        degree = size_max(degree, sum->products[p].count);
    }
    return degree;
}

static void record_round(weft_graph *graph, weft_view out, weft_sum *sum, weft_view challenge)
{
    sum_arguments arguments = {weft_table_target(graph, sum->field, sum->extension_degree),
                               (unsigned)sum->table_count, .product_count = sum->product_count};
    for (size_t p = 0; p < sum->product_count; p++) {
        arguments.products[p] = sum->products[p];
    }
    weft_sum given = *sum;
    size_t parts = challenge.buffer ? 4 : 2;
    size_t pairs = given.tables[0].rows / parts;
    for (size_t i = 0; challenge.buffer && i < sum->table_count; i++) {
        sum->tables[i] = weft_buffer(graph, "fixed table", 2 * pairs, out.columns);
    }
    double operations = pair_cost(&arguments, out.rows, challenge.buffer) * (double)pairs;
    size_t tiles = weft_round_tiles(graph, operations, pairs / VECTOR_ROWS);
    weft_view partial =
        tiles > 1 ? weft_buffer(graph, "partial sums", tiles * out.rows, out.columns) : out;
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[SUM_VIEWS] = {challenge, sum->coefficients};
        views[SUM_OUTPUT] = weft_row_part(partial, t, tiles);
        for (size_t i = 0; i < sum->table_count; i++) {
            for (size_t part = 0; part < parts; part++) {
                views[SUM_TABLES + 4 * i + part] =
                    weft_row_part(given.tables[i], part * tiles + t, parts * tiles);
            }
            for (size_t half = 0; challenge.buffer && half < 2; half++) {
                views[SUM_FIXED + 2 * i + half] =
                    weft_row_part(sum->tables[i], half * tiles + t, 2 * tiles);
            }
        }
        weft_add_task(graph, &round_sums_kind, views, SUM_FIXED + 2 * sum->table_count, &arguments,
                      sizeof arguments);
    }
    if (tiles > 1) {
        weft_total(graph, arguments.target, out, partial);
    }
}

weft_view weft_round_sums(weft_graph *graph, weft_sum *sum, weft_view challenge)
{
    if (!require_sum(graph, sum, challenge)) {
        return NO_VIEW;
    }
    weft_view out = weft_buffer(graph, "round sums", degree_of(sum), sum->extension_degree);
    record_round(graph, out, sum, challenge);
    return out;
}

weft_sumcheck_views weft_sumcheck(weft_graph *graph, const weft_sum *sum,
                                  weft_challenger challenger)
{
    if (!require_sum(graph, sum, NO_VIEW) ||
        !weft_require_challenger(graph, sum->field, challenger, "sumcheck")) {
        return (weft_sumcheck_views){0};
    }
    size_t degree = sum->extension_degree;
    size_t rounds = log2_of(sum->tables[0].rows);
    weft_sumcheck_views made = {weft_buffer(graph, "sumcheck", rounds * degree_of(sum), degree),
                                weft_buffer(graph, "point", rounds, degree),
                                weft_buffer(graph, "values", sum->table_count, degree)};
    weft_sum left = *sum;
    weft_view challenge = NO_VIEW;
    for (size_t round = 0; round < rounds && !weft_graph_status(graph, NULL); round++) {
        weft_view sums = weft_row_part(made.proof, round, rounds);
        record_round(graph, sums, &left, challenge);
        weft_challenger_observe(graph, challenger, sums, false);
        challenge = weft_challenger_sample(graph, challenger, degree);
        weft_copy(graph, weft_rows(made.point, round, 1), challenge);
    }
    for (size_t t = 0; t < sum->table_count; t++) {
        weft_copy(graph, weft_rows(made.values, t, 1),
                  weft_fix_variables(graph, sum->field, left.tables[t], challenge));
    }
    return made;
}
