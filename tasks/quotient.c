/* Running a constraint program over the cosets of a matrix. */
#include "weft/quotient.h"

#include "tasks/cosets.h"
#include "tasks/program.h"
#include "weft/fri.h"

KERNEL_FUNCTIONS(quotient)

static size_t quotient_scratch(const weft_task *task)
{
    const quotient_arguments *arguments = task->arguments;
    size_t tiles = arguments->registers + task->tiles[QUOTIENT_NEXT].columns +
                   task->tiles[QUOTIENT_NEXT_PREPROCESSED].columns;
    return sizeof(uint32_t) *
           (tiles * QUOTIENT_TILE_ROWS + (size_t)SELECTORS * (INVERSION_ROWS + 16));
}

static const weft_task_kind quotient_kind = {"quotient",
                                             "wr*",
                                             KERNEL(quotient),
                                             .cost = weft_row_task_cost,
                                             .scratch = quotient_scratch,
                                             .cuda_scratch = weft_cuda_quotient_scratch};

/* The last constraint has the first of the `weights`. The sum is divided by X^n - 1 if `divides`.
 */
static void evaluate(weft_graph *graph, coset_rows all, weft_constraints constraints,
                     weft_view result, weft_view matrix, weft_view weights, bool divides)
{
    program compiled = weft_compile(graph, constraints, matrix.columns);
    row_task task = {
        {.registers = compiled.registers,
         .uses_ends = compiled.uses_ends,
         .uses_transition = compiled.uses_transition},
        compiled.operations + (compiled.uses_ends ? 150 : 0) +
            PRODUCT_SUM_COST *
                (double)(result.columns * (constraints.circuit->constraint_count + 4)),
    };
    weft_view ahead = weft_columns(matrix, compiled.first_next, compiled.next_span);
    weft_view fixed_ahead = compiled.uses_next_preprocessed ? constraints.preprocessed : NO_VIEW;
    size_t tiles = weft_coset_tiles(graph, all, task.row_operations);
    for (size_t t = 0; t < tiles; t++) {
        coset_tile tile = weft_coset_tile(graph, &task.kernel, all, t, tiles);
        task.kernel.scale = divides ? task.kernel.scale : weft_to_montgomery(all.domain->field, 1);
        weft_view views[QUOTIENT_VIEWS] = {
            [QUOTIENT_OUTPUT] = weft_rows(result, tile.first, tile.rows),
            [QUOTIENT_PROGRAM] = compiled.instructions,
            [QUOTIENT_NEXT_COLUMNS] = compiled.next_columns,
            [QUOTIENT_PUBLIC] = constraints.public_values,
            [QUOTIENT_POWERS] = weights,
            [QUOTIENT_TABLE] = tile.table,
            [QUOTIENT_LOCAL] = weft_rows(matrix, tile.first, tile.rows),
            [QUOTIENT_PREPROCESSED] = weft_rows(constraints.preprocessed, tile.first, tile.rows),
            [QUOTIENT_PERIODIC] = weft_rows(constraints.periodic, tile.first, tile.rows),
            [QUOTIENT_NEXT] = weft_rows(ahead, tile.next, tile.rows),
            [QUOTIENT_NEXT_PREPROCESSED] = weft_rows(fixed_ahead, tile.next, tile.rows),
        };
        weft_add_task(graph, &quotient_kind, views, QUOTIENT_VIEWS, &task, sizeof task);
    }
}

static weft_view fold_constraints(weft_graph *graph, coset_rows all, weft_constraints constraints,
                                  weft_view matrix)
{
    if (!all.cosets) {
        return NO_VIEW;
    }
    size_t count = constraints.circuit->constraint_count + 1;
    weft_view powers =
        weft_powers(graph, all.domain->field, constraints.alpha, count + constraints.later);
    weft_view result = weft_buffer(graph, "quotient", matrix.rows, powers.columns);
    evaluate(graph, all, constraints, result, matrix, weft_rows(powers, constraints.later, count),
             true);
    return result;
}

weft_view weft_quotient(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                        weft_view extension, unsigned log_rows)
{
    size_t rows = two_to((unsigned)size_min(log_rows, 63));
    return fold_constraints(graph,
                            weft_coset_rows(graph, domain, constraints, extension, rows, true),
                            constraints, extension);
}

weft_view weft_violations(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                          weft_view trace)
{
    return fold_constraints(graph,
                            weft_coset_rows(graph, domain, constraints, trace, trace.rows, false),
                            constraints, trace);
}

/* With the powers of X for weights, a sum of four nodes has them as its coefficients. */
weft_view weft_evaluate_nodes(weft_graph *graph, coset_rows all, weft_constraints constraints,
                              weft_view matrix, const uint32_t *nodes, size_t count)
{
    enum { GROUP = WEFT_MIN_EXTENSION };
    uint32_t basis[GROUP][GROUP] = {{0}};
    for (size_t i = 0; i < GROUP; i++) {
        basis[i][GROUP - 1 - i] = weft_to_montgomery(all.domain->field, 1);
    }
    weft_view weights = weft_constant(graph, "basis", basis[0], GROUP, GROUP);
    weft_view values = weft_buffer(graph, "derived", matrix.rows, divide_up(count, GROUP) * GROUP);
    uint32_t group[GROUP];
    weft_circuit circuit = *constraints.circuit;
    circuit.constraints = group;
    circuit.constraint_count = GROUP;
    constraints.circuit = &circuit;
    for (size_t first = 0; first < count; first += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            group[i] = nodes[size_min(first + i, count - 1)];
        }
        evaluate(graph, all, constraints, weft_columns(values, first, GROUP), matrix, weights,
                 false);
    }
    return values;
}
