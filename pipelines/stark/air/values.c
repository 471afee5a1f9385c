/* A table's values, one at a time on the host. */
#include "kernels/bits.h"
#include "kernels/scalar.h"
#include "pipelines/stark/air/internal.h"

static uint32_t cell(const table_values *values, size_t row, size_t column)
{
    const weft_trace *trace = values->trace;
    if (column >= trace->columns) {
        return values->added[(column - trace->columns) * trace->rows + row];
    }
    uint32_t word = weft_trace_word(trace, row, column);
    return trace->layout.montgomery ? weft_from_montgomery(values->table->info.field, word) : word;
}

static uint32_t selector_value(const weft_air *air, size_t rows, size_t row, weft_operation which)
{
    weft_field field = air->info.field;
    uint32_t step = weft_root_of_unity(field, log2_of(rows));
    if (which == WEFT_NODE_IS_TRANSITION) {
        return weft_node_apply(WEFT_NODE_SUB, weft_scalar_power(field, step, row),
                               weft_scalar_invert(field, step), air->modulus);
    }
    if (which == WEFT_NODE_IS_FIRST) {
        return row == 0 ? (uint32_t)rows : 0;
    }
    return row == rows - 1 ? weft_scalar_multiply(field, (uint32_t)rows, step) : 0;
}

uint32_t weft_leaf_value(const table_values *values, size_t row, weft_node leaf)
{
    const weft_table *table = values->table;
    size_t rows = values->trace->rows;
    switch (leaf.operation) {
    case WEFT_NODE_CONSTANT:
        return leaf.left;
    case WEFT_NODE_PUBLIC:
        return values->public_values[leaf.left];
    case WEFT_NODE_COLUMN:
        return cell(values, row, leaf.left);
    case WEFT_NODE_NEXT:
        return cell(values, (row + 1) & (rows - 1), leaf.left);
    case WEFT_NODE_PREPROCESSED:
        return weft_trace_word(&table->contents.preprocessed, row, leaf.left);
    case WEFT_NODE_NEXT_PREPROCESSED:
        return weft_trace_word(&table->contents.preprocessed, (row + 1) & (rows - 1), leaf.left);
    case WEFT_NODE_PERIODIC:
        return table->periodic[leaf.left].values[row & (table->periodic[leaf.left].period - 1)];
    default:
        return selector_value(table->air, rows, row, leaf.operation);
    }
}
