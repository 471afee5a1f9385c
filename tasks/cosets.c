#include "tasks/cosets.h"

static bool lies_beside(weft_view view, weft_view matrix)
{
    return !view.buffer || view.rows == matrix.rows;
}

coset_rows weft_coset_rows(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                           weft_view matrix, size_t rows, bool shifted)
{
    const weft_circuit *circuit = constraints.circuit;
    bool sound =
        weft_require(graph, rows <= matrix.rows, "quotient",
                     "the extension is shorter than the trace") &&
        weft_require_domain(graph, domain, rows, rows ? matrix.rows / rows : 0, "quotient") &&
        weft_require(graph, matrix.rows % rows == 0, "quotient",
                     "the height must be a power of two, or a multiple of the trace's") &&
        weft_require(graph, circuit && circuit->field == domain->field, "quotient",
                     "it needs a circuit over the domain's field") &&
        weft_require(graph,
                     lies_beside(constraints.preprocessed, matrix) &&
                         lies_beside(constraints.periodic, matrix),
                     "quotient", "preprocessed and periodic columns must have the matrix's rows");
    return (coset_rows){domain, rows, sound ? matrix.rows / rows : 0, shifted};
}

size_t weft_coset_tiles(const weft_graph *graph, coset_rows all, double row_operations)
{
    size_t rows = all.rows * all.cosets;
    size_t tiles = weft_row_tiles(graph, row_operations * (double)rows, rows);
    return all.cosets * two_to(log2_of(tiles / all.cosets));
}

weft_cost weft_row_task_cost(const weft_task *task)
{
    double rows = (double)task->tiles[0].rows;
    return (weft_cost){rows * ((const row_task *)task->arguments)->row_operations,
                       rows < VECTOR_ROWS ? 1 : rows, rows};
}

static void enter_coset(const weft_graph *graph, quotient_arguments *arguments, coset_rows all,
                        size_t coset)
{
    weft_field field = all.domain->field;
    uint32_t shift = all.shifted ? weft_field_describe(field)->generator : 1;
    uint32_t step = weft_root_of_unity(field, log2_of(all.rows));
    uint32_t rows = (uint32_t)all.rows;
    uint32_t x = weft_scalar_multiply(field, shift, weft_scalar_point(field, coset * all.rows));
    uint32_t vanishing = weft_scalar_power(field, x, rows) - 1;
    arguments->target = weft_target(graph, field, rows);
    arguments->shift = weft_point_shift(field, shift);
    arguments->last_point = weft_to_montgomery(field, weft_scalar_invert(field, step));
    /* At a root x of X^n - 1, its derivative is n / x. */
    arguments->first_limit = weft_to_montgomery(field, rows);
    arguments->last_limit = weft_to_montgomery(field, weft_scalar_multiply(field, rows, step));
    arguments->vanishing = weft_to_montgomery(field, vanishing);
    arguments->scale =
        weft_to_montgomery(field, vanishing ? weft_scalar_invert(field, vanishing) : 1);
}

coset_tile weft_coset_tile(weft_graph *graph, quotient_arguments *arguments, coset_rows all,
                           size_t index, size_t count)
{
    size_t tiles = count / all.cosets;
    size_t coset = index / tiles;
    size_t own = index % tiles;
    if (own == 0) {
        enter_coset(graph, arguments, all, coset);
    }
    size_t height = all.rows / tiles;
    size_t first = index * height;
    arguments->wraps = own == tiles - 1;
    arguments->odd_start = first % 2;
    return (coset_tile){first, coset * all.rows + next_reversed(own, log2_of(tiles)) * height,
                        height, weft_twiddles(graph, all.domain, false, first, height)};
}
