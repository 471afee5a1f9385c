/* Says what is wrong with a trace, once the fast check has found that something is. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/air/internal.h"

#define MAX_SHOWN_VALUES 24

typedef struct window {
    const weft_air *air;
    const weft_trace *trace;
    const uint32_t *public_values;
    size_t row;
} window;

static uint32_t stored_word(const weft_trace *trace, size_t row, size_t column)
{
    return trace->values[trace->layout.column_major ? column * trace->rows + row
                                                    : row * trace->columns + column];
}

weft_status weft_air_explain_range(const weft_air *air, const weft_trace *trace, weft_error *error)
{
    for (size_t row = 0; row < trace->rows; row++) {
        for (size_t column = 0; column < trace->columns; column++) {
            uint32_t word = stored_word(trace, row, column);
            if (word >= air->modulus) {
                return weft_fail(error, WEFT_INVALID,
                                 "row %zu, column %s of the trace is %u, which is not below the "
                                 "modulus %u",
                                 row, weft_air_column_name(air, column), word, air->modulus);
            }
        }
    }
    return WEFT_OK;
}

/* g^exponent, for the generator g of the trace's rows. */
static uint32_t row_point(const window *at, size_t exponent)
{
    uint32_t modulus = at->air->modulus;
    uint32_t base =
        weft_root_of_unity(at->air->info.field, (unsigned)__builtin_ctzll(at->trace->rows));
    uint32_t power = 1;
    for (; exponent; exponent >>= 1) {
        power = exponent & 1 ? weft_node_apply(WEFT_NODE_MUL, power, base, modulus) : power;
        base = weft_node_apply(WEFT_NODE_MUL, base, base, modulus);
    }
    return power;
}

static uint32_t cell(const window *at, size_t row, size_t column)
{
    uint32_t word = stored_word(at->trace, row % at->trace->rows, column);
    return at->trace->layout.montgomery ? weft_from_montgomery(at->air->info.field, word) : word;
}

/* The selectors take the values that the proof gives them, which are not 0 and 1. */
static uint32_t leaf_value(const window *at, weft_node leaf)
{
    size_t rows = at->trace->rows;
    uint32_t modulus = at->air->modulus;
    switch (leaf.operation) {
    case WEFT_NODE_PUBLIC:
        return at->public_values[leaf.left];
    case WEFT_NODE_COLUMN:
        return cell(at, at->row, leaf.left);
    case WEFT_NODE_NEXT:
        return cell(at, at->row + 1, leaf.left);
    case WEFT_NODE_IS_FIRST:
        return at->row == 0 ? (uint32_t)rows : 0;
    case WEFT_NODE_IS_LAST:
        return at->row == rows - 1 ? weft_node_apply(WEFT_NODE_MUL, rows, row_point(at, 1), modulus)
                                   : 0;
    case WEFT_NODE_IS_TRANSITION:
        return weft_node_apply(WEFT_NODE_SUB, row_point(at, at->row), row_point(at, rows - 1),
                               modulus);
    default:
        return leaf.left;
    }
}

static const char *leaf_name(const weft_air *air, weft_node leaf)
{
    switch (leaf.operation) {
    case WEFT_NODE_PUBLIC:
        return weft_air_public_name(air, leaf.left);
    case WEFT_NODE_IS_FIRST:
        return "is_first";
    case WEFT_NODE_IS_LAST:
        return "is_last";
    case WEFT_NODE_IS_TRANSITION:
        return "is_transition";
    default:
        return weft_air_column_name(air, leaf.left);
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
static size_t find_variables(weft_node *leaves, bool *reached, const weft_air *air,
                             const weft_air_origin *origin)
{
    if (!origin->left.is_constant) {
        reached[origin->left.value] = true;
    }
    if (!origin->right.is_constant) {
        reached[origin->right.value] = true;
    }
    size_t count = 0;
    for (size_t index = air->info.nodes; index-- > 0;) {
        weft_node node = air->nodes[index];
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
static void list_variables(weft_error *text, const window *at, const weft_air_origin *origin)
{
    const size_t longest_item = 128;
    bool *reached = calloc(at->air->info.nodes + 1, sizeof *reached);
    weft_node *leaves = calloc(at->air->info.nodes + 1, sizeof *leaves);
    size_t count = reached && leaves ? find_variables(leaves, reached, at->air, origin) : 0;
    for (size_t shown = 0; shown < count; shown++) {
        if (shown == MAX_SHOWN_VALUES ||
            strlen(text->message) + 2 * longest_item > sizeof text->message) {
            weft_fail(text, WEFT_REJECTED, "%s and %zu more", text->message, count - shown);
            break;
        }
        weft_node leaf = leaves[shown];
        weft_fail(text, WEFT_REJECTED, "%s,%s %.100s%s = %u", text->message, shown ? "" : " with",
                  leaf_name(at->air, leaf), leaf.operation == WEFT_NODE_NEXT ? "'" : "",
                  leaf_value(at, leaf));
    }
    free(reached);
    free(leaves);
}

static uint32_t side_value(weft_air_side side, const uint32_t *values)
{
    return side.is_constant ? side.value : values[side.value];
}

static weft_status describe_failure(const window *at, size_t constraint, const uint32_t *values,
                                    weft_error *error)
{
    const weft_air *air = at->air;
    const weft_air_origin *origin = &air->origins[constraint];
    weft_error text;
    weft_fail(&text, WEFT_REJECTED, "constraint %zu", constraint);
    if (origin->line) {
        weft_fail(&text, WEFT_REJECTED, "%s:%zu: %s `%s`", air->strings + air->file_name,
                  origin->line, text.message, air->strings + origin->excerpt);
    }
    weft_fail(&text, WEFT_REJECTED,
              "%s fails on row %zu: the left side is %u and the right side %u", text.message,
              at->row, side_value(origin->left, values), side_value(origin->right, values));
    list_variables(&text, at, origin);
    return weft_fail(error, WEFT_REJECTED, "%s", text.message);
}

weft_status weft_air_explain_row(const weft_air *air, const weft_trace *trace,
                                 const uint32_t *public_values, size_t row, weft_error *error)
{
    const window at = {air, trace, public_values, row};
    uint32_t *values = calloc(air->info.nodes + 1, sizeof *values);
    if (!values) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory to evaluate row %zu", row);
    }
    for (size_t index = 0; index < air->info.nodes; index++) {
        weft_node node = air->nodes[index];
        values[index] = weft_node_has_operands(node)
                            ? weft_node_apply(node.operation, values[node.left], values[node.right],
                                              air->modulus)
                            : leaf_value(&at, node);
    }
    weft_status status = WEFT_OK;
    for (size_t index = 0; index < air->info.constraints && status == WEFT_OK; index++) {
        if (values[air->constraints[index]] != 0) {
            status = describe_failure(&at, index, values, error);
        }
    }
    free(values);
    return status;
}
