/* Tables of factors. They are cheap enough to make in every run, so they hold no memory between. */
#include "tasks/tasks.h"

KERNEL_FUNCTIONS(table)

static weft_cost table_cost(const weft_task *task)
{
    return (weft_cost){3 * MULTIPLY_COST * (double)task->tiles[0].rows, (double)task->tiles[0].rows,
                       0};
}

static const weft_task_kind table_kind = {"twiddles", "w", KERNEL(table), .cost = table_cost};

static weft_view record_table(weft_graph *graph, const char *name, table_arguments arguments)
{
    size_t rows = two_to(arguments.bits);
    weft_view table = weft_buffer(graph, name, rows, 2);
    size_t tiles = weft_row_tiles(graph, 3 * MULTIPLY_COST * (double)rows, rows);
    arguments.target = weft_target(graph, arguments.target.field, rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view tile = weft_row_part(table, t, tiles);
        arguments.first_row = (uint32_t)tile.row;
        weft_add_task(graph, &table_kind, &tile, 1, &arguments, sizeof arguments);
    }
    return table;
}

weft_view weft_geometric_table(weft_graph *graph, weft_field field, size_t rows, uint32_t start,
                               uint32_t ratio)
{
    table_arguments arguments = {
        .target.field = field, .start = weft_to_montgomery(field, start), .bits = log2_of(rows)};
    for (unsigned bit = 0; bit < arguments.bits; bit++) {
        arguments.steps[bit] = weft_to_montgomery(field, ratio);
        ratio = weft_scalar_multiply(field, ratio, ratio);
    }
    return record_table(graph, "shift powers", arguments);
}

static weft_view record_twiddles(weft_graph *graph, const weft_domain *domain, bool inverse)
{
    weft_field field = domain->field;
    table_arguments arguments = {.target.field = field, .start = weft_to_montgomery(field, 1)};
    arguments.bits = domain->log_size ? domain->log_size - 1 : 0;
    uint32_t root = weft_root_of_unity(field, domain->log_size);
    root = inverse ? weft_scalar_invert(field, root) : root;
    for (unsigned bit = arguments.bits; bit--;) {
        arguments.steps[bit] = weft_to_montgomery(field, root);
        root = weft_scalar_multiply(field, root, root);
    }
    return record_table(graph, inverse ? "inverse twiddles" : "twiddles", arguments);
}

weft_view weft_twiddles(weft_graph *graph, weft_domain *domain, bool inverse, size_t first,
                        size_t rows)
{
    if (!domain->tables[inverse].buffer) {
        domain->tables[inverse] = record_twiddles(graph, domain, inverse);
    }
    return weft_rows(domain->tables[inverse], first / 2, divide_up(rows, 2));
}

weft_domain *weft_domain_open(weft_graph *graph, weft_field field, unsigned log_size)
{
    if (!weft_require_field(graph, field, "domain") ||
        !weft_require(graph, log_size <= weft_field_describe(field)->two_adicity, "domain",
                      "the field has no subgroup of that size")) {
        return NULL;
    }
    weft_domain *domain = weft_graph_allocate(graph, 1, sizeof *domain);
    if (domain) {
        *domain = (weft_domain){.field = field, .log_size = log_size};
    }
    return domain;
}

bool weft_require_domain(weft_graph *graph, const weft_domain *domain, size_t rows, size_t cosets,
                         const char *block)
{
    return weft_require(graph, domain, block, "it needs a domain") &&
           weft_require(graph, is_power_of_two(rows), block, "the height must be a power of two") &&
           weft_require(graph, cosets && cosets <= two_to(domain->log_size) / rows, block,
                        "the domain is too small");
}

uint32_t weft_point_shift(weft_field field, uint32_t shift)
{
    return weft_to_montgomery(field, weft_to_montgomery(field, shift));
}
