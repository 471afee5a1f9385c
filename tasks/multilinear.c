/* Fixing variables, eq tables and a circuit's next layer. */
#include "tasks/multilinear.h"

TABLE_FUNCTIONS(fix)
TABLE_FUNCTIONS(eq)
TABLE_FUNCTIONS(suffixes)
TABLE_FUNCTIONS(next_layer)

const char *weft_extension_problem(weft_field field, size_t degree)
{
    if (field == WEFT_M31) {
        return degree == WEFT_MIN_EXTENSION ? NULL : "the extension of M31 has degree 4";
    }
    if (!weft_field_describe(field)) {
        return "unknown field";
    }
    return is_extension_degree(degree) ? NULL : "the extension must have degree 4 or 5";
}

bool weft_require_extension(weft_graph *graph, weft_field field, size_t degree, const char *block)
{
    const char *problem = weft_extension_problem(field, degree);
    /* Every field has every ISA. */
    return weft_require(graph, !problem, block, problem) &&
           weft_require_field(graph, WEFT_BABYBEAR, block);
}

table_target weft_table_target(const weft_graph *graph, weft_field field, size_t degree)
{
    return (table_target){weft_target(graph, field, VECTOR_ROWS), (unsigned)degree};
}

size_t weft_table_scratch(const weft_task *task)
{
    (void)task;
    return TABLE_SCRATCH;
}

/* For each row of the output. */
static double fix_row_cost(size_t variables, size_t columns, size_t degree)
{
    size_t terms = variables == 1 ? columns : columns << variables;
    return (double)degree * (PRODUCT_SUM_COST * (double)terms + MULTIPLY_COST);
}

static weft_cost fix_cost(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    weft_tile out = tiles[FIX_OUTPUT];
    double each = fix_row_cost(tiles[FIX_POINT].rows, tiles[FIX_PARTS].columns, out.columns);
    return (weft_cost){each * (double)out.rows, (double)out.rows, 0};
}

static const weft_task_kind fix_kind = {"fix variables", "wrr*", KERNEL(fix), .cost = fix_cost,
                                        .scratch = weft_table_scratch};

static weft_view fix_some(weft_graph *graph, table_target target, weft_view table, weft_view point)
{
    size_t parts = two_to((unsigned)point.rows);
    weft_view fixed = weft_buffer(graph, "fixed table", table.rows / parts, target.degree);
    double each = fix_row_cost(point.rows, table.columns, target.degree);
    size_t tiles = weft_row_tiles(graph, each * (double)fixed.rows, fixed.rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[FIX_PARTS + (1 << FIXED_AT_ONCE)] = {weft_row_part(fixed, t, tiles), point};
        for (size_t part = 0; part < parts; part++) {
            views[FIX_PARTS + part] = weft_row_part(table, part * tiles + t, parts * tiles);
        }
        weft_add_task(graph, &fix_kind, views, FIX_PARTS + parts, &target, sizeof target);
    }
    return fixed;
}

weft_view weft_fix_variables(weft_graph *graph, weft_field field, weft_view table, weft_view point)
{
    const char *block = "fix variables";
    if (!weft_require(graph, point.rows, block, "the point has no coordinates") ||
        !weft_require_extension(graph, field, point.columns, block) ||
        !weft_require(
            graph, is_table(table, point.columns), block,
            "a table has a power of two of rows, of the field or the point's extension") ||
        !weft_require(graph, point.rows <= log2_of(table.rows), block,
                      "the point has more coordinates than the table has variables")) {
        return NO_VIEW;
    }
    table_target target = weft_table_target(graph, field, point.columns);
    for (size_t first = 0; first < point.rows; first += FIXED_AT_ONCE) {
        size_t count = size_min(point.rows - first, FIXED_AT_ONCE);
        table = fix_some(graph, target, table, weft_rows(point, first, count));
    }
    return table;
}

weft_view weft_evaluate(weft_graph *graph, weft_field field, weft_view table, weft_view point)
{
    if (!weft_require(graph, is_power_of_two(table.rows) && point.rows == log2_of(table.rows),
                      "evaluate", "the point needs a coordinate for each variable of the table")) {
        return NO_VIEW;
    }
    return point.rows ? weft_fix_variables(graph, field, table, point) : table;
}

static weft_cost eq_cost(const weft_task *task)
{
    weft_tile out = task->tiles[task->tile_count - 1];
    return (weft_cost){extension_cost(out.columns) * (double)out.rows, (double)out.rows, 0};
}

static size_t eq_scratch(const weft_task *task)
{
    weft_tile out = task->tiles[EQ_OUTPUT];
    return TABLE_SCRATCH + (out.rows >> EQ_LOW_VARIABLES) * out.columns * sizeof(uint32_t);
}

static const weft_task_kind eq_kinds[] = {
    {"eq", "rrw", KERNEL(eq), .cost = eq_cost, .scratch = eq_scratch, .cuda_scratch = eq_scratch},
    {"add eq", "rrm", KERNEL(eq), .cost = eq_cost, .scratch = eq_scratch,
     .cuda_scratch = eq_scratch},
};
static const weft_task_kind suffixes_kind = {"eq", "rw", KERNEL(suffixes), .cost = eq_cost};

static bool require_eq(weft_graph *graph, weft_field field, weft_view point, weft_view scale,
                       size_t degree)
{
    return weft_require_extension(graph, field, degree, "eq") &&
           weft_require(graph, !point.buffer || point.columns == degree, "eq",
                        "the point is of another extension") &&
           weft_require(graph, point.rows <= WEFT_MAX_VARIABLES, "eq",
                        "a point has at most 30 coordinates") &&
           weft_require(graph, !scale.buffer || (scale.rows == 1 && scale.columns == degree), "eq",
                        "the scale must be one row of the point's extension");
}

static void record_eq(weft_graph *graph, weft_field field, weft_view table, weft_view point,
                      weft_view scale, bool add)
{
    size_t tiles =
        weft_row_tiles(graph, extension_cost(table.columns) * (double)table.rows, table.rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view views[EQ_VIEWS] = {point, scale, weft_row_part(table, t, tiles)};
        eq_arguments arguments = {weft_table_target(graph, field, table.columns),
                                  (uint32_t)(table.rows / tiles * t), add};
        weft_add_task(graph, &eq_kinds[add], views, EQ_VIEWS, &arguments, sizeof arguments);
    }
}

weft_view weft_eq(weft_graph *graph, weft_field field, weft_view point, weft_view scale)
{
    size_t degree = point.buffer ? point.columns : scale.columns;
    if (!weft_require(graph, point.buffer || scale.buffer, "eq",
                      "it needs a point or a scale, to know the extension") ||
        !require_eq(graph, field, point, scale, degree)) {
        return NO_VIEW;
    }
    weft_view table = weft_buffer(graph, "eq", two_to((unsigned)point.rows), degree);
    record_eq(graph, field, table, point, scale, false);
    return table;
}

void weft_add_eq(weft_graph *graph, weft_field field, weft_view table, weft_view point,
                 weft_view scale)
{
    if (require_eq(graph, field, point, scale, table.columns) &&
        weft_require(graph, table.rows == two_to((unsigned)point.rows), "eq",
                     "the point needs a coordinate for each variable of the table")) {
        record_eq(graph, field, table, point, scale, true);
    }
}

weft_view weft_eq_suffixes(weft_graph *graph, table_target target, weft_view point, size_t first,
                           size_t count)
{
    weft_view views[] = {weft_rows(point, first, count),
                         weft_buffer(graph, "eq", two_to((unsigned)count + 1), target.degree)};
    weft_add_task(graph, &suffixes_kind, views, VIEW_COUNT(views), &target, sizeof target);
    return views[1];
}

double weft_gate_cost(weft_layer_kind kind, size_t degree)
{
    static const double products[WEFT_LAYER_KIND_COUNT] = {[WEFT_GRAND_PRODUCT] = 1.2,
                                                           [WEFT_LOGUP_GENERIC] = 3,
                                                           [WEFT_LOGUP_MULTIPLICITIES] = 2,
                                                           [WEFT_LOGUP_SINGLES] = 1.4};
    return products[kind] * extension_cost(degree);
}

static weft_cost next_layer_cost(const weft_task *task)
{
    const layer_arguments *layer = task->arguments;
    return (weft_cost){weft_gate_cost(layer->kind, layer->target.degree) * layer->rows, layer->rows,
                       0};
}

static const weft_task_kind next_layer_kind = {"next layer", "rrwww", KERNEL(next_layer),
                                               .cost = next_layer_cost,
                                               .scratch = weft_table_scratch};

void weft_evaluate_gates(weft_graph *graph, table_target target, weft_layer out, weft_layer in,
                         size_t gates, weft_view outside)
{
    weft_view views[NEXT_VIEWS] = {in.numerators, in.values, out.numerators, out.values, outside};
    layer_arguments arguments = {target, in.kind, (uint32_t)gates};
    weft_add_task(graph, &next_layer_kind, views, NEXT_VIEWS, &arguments, sizeof arguments);
}

bool weft_require_layer(weft_graph *graph, weft_field field, weft_layer layer, const char *block)
{
    weft_view values = layer.values;
    size_t columns = numerator_columns(layer.kind, values.columns);
    return weft_require(graph, (unsigned)layer.kind < WEFT_LAYER_KIND_COUNT, block,
                        "unknown kind of layer") &&
           weft_require(graph, is_table(values, values.columns) && values.rows >= 2, block,
                        "a layer's height must be a power of two, from 2 to 2^30") &&
           weft_require_extension(graph, field, values.columns, block) &&
           weft_require(graph,
                        layer.numerators.columns == columns &&
                            layer.numerators.rows == (columns ? values.rows : 0),
                        block, "the numerators do not go with the layer's kind and height");
}

weft_layer weft_next_layer(weft_graph *graph, weft_field field, weft_layer layer)
{
    if (!weft_require_layer(graph, field, layer, "next layer")) {
        return (weft_layer){0};
    }
    size_t gates = layer.values.rows / 2;
    table_target target = weft_table_target(graph, field, layer.values.columns);
    weft_layer next = {.values = weft_buffer(graph, "values", gates, target.degree)};
    if (layer.kind != WEFT_GRAND_PRODUCT) {
        next.kind = WEFT_LOGUP_GENERIC;
        next.numerators = weft_buffer(graph, "numerators", gates, target.degree);
    }
    size_t tiles =
        weft_row_tiles(graph, weft_gate_cost(layer.kind, target.degree) * (double)gates, gates);
    for (size_t t = 0; t < tiles; t++) {
        weft_evaluate_gates(graph, target, layer_part(next, t, tiles), layer_part(layer, t, tiles),
                            gates / tiles, NO_VIEW);
    }
    return next;
}
