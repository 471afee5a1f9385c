/* Checks and tilings that all blocks use. */
#include "tasks/tasks.h"

bool weft_require(weft_graph *graph, bool condition, const char *block, const char *problem)
{
    if (!condition) {
        weft_graph_fail(graph, WEFT_INVALID, "%s: %s", block, problem);
    }
    return weft_graph_status(graph, NULL) == WEFT_OK;
}

bool weft_require_isa(weft_graph *graph, const char *block)
{
    return weft_require(graph, weft_isa_available(weft_graph_machine(graph)->isa), block,
                        "this CPU or build cannot run the machine's ISA");
}

bool weft_require_field(weft_graph *graph, weft_field field, const char *block)
{
    return weft_require(graph, field != WEFT_M31, block, "M31 is only for tables and GKR") &&
           weft_require(graph, weft_field_describe(field), block, "unknown field") &&
           weft_require_isa(graph, block);
}

kernel_target weft_target(const weft_graph *graph, weft_field field, size_t rows)
{
    return (kernel_target){field,
                           rows < VECTOR_ROWS ? WEFT_ISA_PORTABLE : weft_graph_machine(graph)->isa};
}

size_t weft_row_tiles(const weft_graph *graph, double operations, size_t rows)
{
    return weft_task_count(graph, operations, rows / (2 * (size_t)VECTOR_ROWS));
}

weft_view weft_row_part(weft_view view, size_t index, size_t count)
{
    size_t first = view.rows * index / count;
    return weft_rows(view, first, view.rows * (index + 1) / count - first);
}

weft_view weft_column_part(weft_view view, size_t index, size_t count)
{
    size_t first = view.columns * index / count;
    return weft_columns(view, first, view.columns * (index + 1) / count - first);
}
