/* Tables of factors. They are cheap enough to make in every run, so they hold no memory between. */
#include "kernels/modular.h"
#include "tasks/tasks.h"
#include "weft/goldilocks.h"

_Static_assert(WEFT_GOLDILOCKS_MAX_LOG_SIZE <= KERNEL_MAX_LOG_ROWS, "the kernels take every size");

KERNEL_FUNCTIONS(table)

static weft_cost table_cost(const weft_task *task)
{
    return (weft_cost){3 * MULTIPLY_COST * (double)task->tiles[0].rows, (double)task->tiles[0].rows,
                       0};
}

static const weft_task_kind table_kind = {"twiddles", "w", KERNEL(table), .cost = table_cost};

static weft_view record_table(weft_graph *graph, const char *name, table_arguments arguments)
{
    size_t words = element_words(arguments.target.field);
    size_t rows = words << arguments.bits;
    /* A 31-bit factor has its quotient beside it. */
    weft_view table = weft_buffer(graph, name, rows, 2 / words);
    size_t tiles = weft_row_tiles(graph, 3 * MULTIPLY_COST * (double)rows, rows);
    arguments.target = weft_target(graph, arguments.target.field, rows);
    for (size_t t = 0; t < tiles; t++) {
        weft_view tile = weft_row_part(table, t, tiles);
        arguments.first_row = (uint32_t)(tile.row / words);
        weft_add_task(graph, &table_kind, &tile, 1, &arguments, sizeof arguments);
    }
    return table;
}

uint64_t weft_element_form(weft_field field, uint64_t canonical)
{
    return field == FIELD_GOLDILOCKS ? canonical : weft_to_montgomery(field, (uint32_t)canonical);
}

weft_view weft_geometric_table(weft_graph *graph, const weft_domain *domain, size_t rows,
                               uint64_t start, uint64_t ratio)
{
    weft_field field = domain->field;
    table_arguments arguments = {.target.field = field, .start = weft_element_form(field, start)};
    arguments.bits = log2_of(rows / element_words(field));
    for (unsigned bit = 0; bit < arguments.bits; bit++) {
        arguments.steps[bit] = weft_element_form(field, ratio);
        ratio = weft_modular_multiply(ratio, ratio, domain->modulus);
    }
    return record_table(graph, "shift powers", arguments);
}

static weft_view record_twiddles(weft_graph *graph, const weft_domain *domain, bool inverse)
{
    weft_field field = domain->field;
    uint64_t p = domain->modulus;
    table_arguments arguments = {.target.field = field, .start = weft_element_form(field, 1)};
    arguments.bits = domain->log_size ? domain->log_size - 1 : 0;
    uint64_t root = weft_modular_power(domain->generator, (p - 1) >> domain->log_size, p);
    root = inverse ? weft_modular_invert(root, p) : root;
    for (unsigned bit = arguments.bits; bit--;) {
        arguments.steps[bit] = weft_element_form(field, root);
        root = weft_modular_multiply(root, root, p);
    }
    return record_table(graph, inverse ? "inverse twiddles" : "twiddles", arguments);
}

weft_view weft_twiddles(weft_graph *graph, weft_domain *domain, bool inverse, size_t first,
                        size_t rows)
{
    if (!domain->tables[inverse].buffer) {
        domain->tables[inverse] = record_twiddles(graph, domain, inverse);
    }
    size_t words = element_words(domain->field);
    return weft_rows(domain->tables[inverse], first / 2, words * divide_up(rows, 2 * words));
}

static weft_domain *keep_domain(weft_graph *graph, weft_domain domain)
{
    weft_domain *kept = weft_graph_allocate(graph, 1, sizeof *kept);
    if (kept) {
        *kept = domain;
    }
    return kept;
}

weft_domain *weft_domain_open(weft_graph *graph, weft_field field, unsigned log_size)
{
    const weft_field_info *info = weft_field_describe(field);
    if (!weft_require_field(graph, field, "domain") ||
        !weft_require(graph, log_size <= info->two_adicity, "domain",
                      "the field has no subgroup of that size")) {
        return NULL;
    }
    return keep_domain(graph,
                       (weft_domain){field, info->modulus, info->generator, .log_size = log_size});
}

weft_domain *weft_goldilocks_domain_open(weft_graph *graph, unsigned log_size)
{
    weft_require_isa(graph, "domain");
    weft_require(graph, log_size <= WEFT_GOLDILOCKS_MAX_LOG_SIZE, "domain",
                 "one over Goldilocks has at most 2^28 points");
    return keep_domain(graph, (weft_domain){FIELD_GOLDILOCKS, WEFT_GOLDILOCKS_MODULUS,
                                            WEFT_GOLDILOCKS_GENERATOR, .log_size = log_size});
}

bool weft_require_any_domain(weft_graph *graph, const weft_domain *domain, size_t rows,
                             size_t cosets, const char *block)
{
    if (!weft_require(graph, domain, block, "it needs a domain")) {
        return false;
    }
    size_t words = element_words(domain->field);
    return weft_require(graph, is_power_of_two(rows), block, "the height must be a power of two") &&
           weft_require(graph, rows >= words, block, "an element of Goldilocks takes two rows") &&
           weft_require(graph, cosets && cosets <= (words << domain->log_size) / rows, block,
                        "the domain is too small");
}

bool weft_require_domain(weft_graph *graph, const weft_domain *domain, size_t rows, size_t cosets,
                         const char *block)
{
    return weft_require(graph, !domain || domain->field != FIELD_GOLDILOCKS, block,
                        "it does not work over Goldilocks") &&
           weft_require_any_domain(graph, domain, rows, cosets, block);
}

uint32_t weft_point_shift(weft_field field, uint32_t shift)
{
    return weft_to_montgomery(field, weft_to_montgomery(field, shift));
}
