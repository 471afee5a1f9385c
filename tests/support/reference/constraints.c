#include "tests/support/reference/constraints.h"

#include "tests/support/check.h"

typedef struct place {
    const ring *in;
    const uint32_t *public_values, *local, *next;
    uint32_t x, last; /* this point, and that of the trace's last row */
    size_t n;
} place;

/* (x^n - 1) / (x - root), which at the root is the derivative n / x. */
static uint32_t selector(const place *at, uint32_t root)
{
    const ring *in = at->in;
    if (at->x == root) {
        return mod_multiply(in, (uint32_t)at->n, mod_invert(in, root));
    }
    return mod_multiply(in, mod_subtract(in, mod_power(in, at->x, at->n), 1),
                        mod_invert(in, mod_subtract(in, at->x, root)));
}

static uint32_t node_value(const place *at, const uint32_t *values, weft_node node)
{
    switch (node.operation) {
    case WEFT_NODE_CONSTANT:
        return node.left;
    case WEFT_NODE_PUBLIC:
        return at->public_values[node.left];
    case WEFT_NODE_COLUMN:
        return at->local[node.left];
    case WEFT_NODE_NEXT:
        return at->next[node.left];
    case WEFT_NODE_IS_FIRST:
        return selector(at, 1);
    case WEFT_NODE_IS_LAST:
        return selector(at, at->last);
    case WEFT_NODE_IS_TRANSITION:
        return mod_subtract(at->in, at->x, at->last);
    case WEFT_NODE_ADD:
        return mod_add(at->in, values[node.left], values[node.right]);
    case WEFT_NODE_SUB:
        return mod_subtract(at->in, values[node.left], values[node.right]);
    case WEFT_NODE_MUL:
        return mod_multiply(at->in, values[node.left], values[node.right]);
    }
    fail_case("the reference lacks operation %d", (int)node.operation);
}

matrix plain_quotient(const ring *in, weighted_circuit of, matrix values, size_t trace_rows,
                      uint32_t shift)
{
    const weft_circuit *circuit = of.circuit;
    matrix natural = matrix_reversed(values);
    matrix result = matrix_zero(values.rows, in->degree);
    uint32_t *nodes = keep(circuit->node_count, sizeof *nodes);
    uint32_t step = mod_root(in, values.rows);
    place at = {in, of.public_values, .x = shift, .n = trace_rows};
    at.last = mod_invert(in, mod_root(in, trace_rows));
    for (size_t row = 0; row < values.rows; row++, at.x = mod_multiply(in, at.x, step)) {
        at.local = cell(natural, row, 0);
        at.next = cell(natural, (row + values.rows / trace_rows) % values.rows, 0);
        for (size_t i = 0; i < circuit->node_count; i++) {
            nodes[i] = node_value(&at, nodes, circuit->nodes[i]);
        }
        number sum = {{0}};
        for (size_t i = 0; i < circuit->constraint_count; i++) {
            sum = number_horner(in, sum, of.alpha, number_of(nodes[circuit->constraints[i]]));
        }
        uint32_t vanishing = mod_subtract(in, mod_power(in, at.x, trace_rows), 1);
        number_put(result, row,
                   number_multiply(in, sum, number_of(vanishing ? mod_invert(in, vanishing) : 1)));
    }
    return matrix_reversed(result);
}
