/* Says what is wrong with a trace, once the fast check has found that something is. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/air/internal.h"

#define MAX_SHOWN_VALUES 24

weft_status weft_table_explain_range(const table_values *values, weft_error *error)
{
    const weft_trace *trace = values->trace;
    uint32_t modulus = values->table->air->modulus;
    for (size_t row = 0; row < trace->rows; row++) {
        for (size_t column = 0; column < trace->columns; column++) {
            uint32_t word = weft_trace_word(trace, row, column);
            if (word >= modulus) {
                weft_fail(
                    error, WEFT_INVALID,
                    "row %zu, column %s of the trace is %u, which is not below the modulus %u", row,
                    weft_table_column_name(values->table, column), word, modulus);
                return weft_table_blame(values->table, WEFT_INVALID, error);
            }
        }
    }
    return WEFT_OK;
}

static const char *leaf_name(const weft_table *table, weft_node leaf)
{
    const char *strings = table->air->strings;
    switch (leaf.operation) {
    case WEFT_NODE_PUBLIC:
        return strings + table->public_names.offsets[leaf.left];
    case WEFT_NODE_PREPROCESSED:
    case WEFT_NODE_NEXT_PREPROCESSED:
        return strings + table->preprocessed_names.offsets[leaf.left];
    case WEFT_NODE_PERIODIC:
        return strings + table->periodic_names.offsets[leaf.left];
    case WEFT_NODE_IS_FIRST:
        return "is_first";
    case WEFT_NODE_IS_LAST:
        return "is_last";
    case WEFT_NODE_IS_TRANSITION:
        return "is_transition";
    default:
        return strings + table->column_names.offsets[leaf.left];
    }
}

/* Columns, then the next row, the selectors and last the public values. */
static uint64_t listing_rank(const weft_node *leaf)
{
    uint64_t group = leaf->operation == WEFT_NODE_PUBLIC ? WEFT_NODE_ADD : leaf->operation;
    return group << 32 | leaf->left;
}

static int compare_leaves(const void *one, const void *other)
{
    return (listing_rank(one) > listing_rank(other)) - (listing_rank(one) < listing_rank(other));
}

/* Finds the variables in the two sides. `reached` starts as all false. Returns their count. */
static size_t find_variables(weft_node *leaves, bool *reached, const weft_table *table,
                             const weft_air_origin *origin)
{
    if (!origin->left.is_constant) {
        reached[origin->left.value] = true;
    }
    if (!origin->right.is_constant) {
        reached[origin->right.value] = true;
    }
    size_t count = 0;
    for (size_t index = table->info.nodes; index-- > 0;) {
        weft_node node = table->nodes[index];
        if (reached[index] && weft_node_has_operands(node)) {
            reached[node.left] = reached[node.right] = true;
        } else if (reached[index] && node.operation != WEFT_NODE_CONSTANT) {
            leaves[count++] = node;
        }
    }
    qsort(leaves, count, sizeof *leaves, compare_leaves);
    return count;
}

/* Appends as many values as fit. Without memory for that, the message stands as it is. */
static void list_variables(weft_error *text, const table_values *values, size_t row,
                           const weft_air_origin *origin)
{
    const size_t longest_item = 128;
    const weft_table *table = values->table;
    bool *reached = calloc(table->info.nodes + 1, sizeof *reached);
    weft_node *leaves = calloc(table->info.nodes + 1, sizeof *leaves);
    size_t count = reached && leaves ? find_variables(leaves, reached, table, origin) : 0;
    for (size_t shown = 0; shown < count; shown++) {
        if (shown == MAX_SHOWN_VALUES ||
            strlen(text->message) + 2 * longest_item > sizeof text->message) {
            weft_fail(text, WEFT_REJECTED, "%s and %zu more", text->message, count - shown);
            break;
        }
        weft_node leaf = leaves[shown];
        bool ahead =
            leaf.operation == WEFT_NODE_NEXT || leaf.operation == WEFT_NODE_NEXT_PREPROCESSED;
        weft_fail(text, WEFT_REJECTED, "%s,%s %.100s%s = %u", text->message, shown ? "" : " with",
                  leaf_name(table, leaf), ahead ? "'" : "", weft_leaf_value(values, row, leaf));
    }
    free(reached);
    free(leaves);
}

void weft_air_locate(weft_error *text, const weft_air *air, weft_air_place place)
{
    if (place.line) {
        weft_fail(text, WEFT_REJECTED, "%s:%zu: %s", air->strings + air->file_name, place.line,
                  text->message);
    }
}

static uint32_t side_value(weft_air_side side, const uint32_t *nodes)
{
    return side.is_constant ? side.value : nodes[side.value];
}

static weft_status describe_failure(const table_values *values, size_t row, size_t constraint,
                                    const uint32_t *nodes, weft_error *error)
{
    const weft_table *table = values->table;
    const weft_air_origin *origin = &table->origins[constraint];
    weft_error text;
    weft_fail(&text, WEFT_REJECTED, "constraint %zu", constraint);
    if (origin->place.line) {
        weft_fail(&text, WEFT_REJECTED, "%s `%s`", text.message,
                  table->air->strings + origin->place.excerpt);
    }
    weft_fail(&text, WEFT_REJECTED,
              "%s fails on row %zu%s%s: the left side is %u and the right side %u", text.message,
              row, table->name ? " of table " : "", table->info.name,
              side_value(origin->left, nodes), side_value(origin->right, nodes));
    weft_air_locate(&text, table->air, origin->place);
    list_variables(&text, values, row, origin);
    return weft_fail(error, WEFT_REJECTED, "%s", text.message);
}

weft_status weft_table_explain_row(const table_values *values, size_t row, weft_error *error)
{
    const weft_table *table = values->table;
    uint32_t *nodes = calloc(table->info.nodes + 1, sizeof *nodes);
    if (!nodes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory to evaluate row %zu", row);
    }
    for (size_t index = 0; index < table->info.nodes; index++) {
        weft_node node = table->nodes[index];
        nodes[index] = weft_node_has_operands(node)
                           ? weft_node_apply(node.operation, nodes[node.left], nodes[node.right],
                                             table->air->modulus)
                           : weft_leaf_value(values, row, node);
    }
    weft_status status = WEFT_OK;
    for (size_t index = 0; index < table->info.constraints && status == WEFT_OK; index++) {
        if (nodes[table->constraints[index]] != 0) {
            status = describe_failure(values, row, index, nodes, error);
        }
    }
    free(nodes);
    return status;
}
