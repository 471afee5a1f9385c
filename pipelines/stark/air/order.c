/* Renumbers the nodes by a depth-first walk from each constraint in turn, then from each lookup.
 *
 * The walk takes the deeper operand first, which keeps few values alive at a time, and breaks ties
 * by a hash of the operands' structure. So neither the order of definitions nor that of the
 * operands of + and * shows in the result. */
#include <stdlib.h>

#include "pipelines/stark/air/internal.h"

#define UNPLACED UINT32_MAX

typedef struct standing {
    uint32_t depth;
    uint32_t fingerprint;
    uint32_t place; /* in the new order */
} standing;

typedef struct walk {
    const weft_node *nodes;
    standing *standings;
    uint32_t *stack; /* room for the greatest depth */
    weft_node *ordered;
    uint32_t count;
} walk;

static bool goes_before(standing one, standing other)
{
    return one.depth != other.depth ? one.depth > other.depth : one.fingerprint < other.fingerprint;
}

/* Also sorts the operands that commute. Returns the greatest depth. */
static uint32_t measure(standing *standings, weft_node *nodes, size_t count)
{
    uint32_t greatest = 0;
    for (size_t index = 0; index < count; index++) {
        weft_node node = nodes[index];
        uint64_t operands = node.left;
        uint32_t depth = 0;
        if (weft_node_has_operands(node)) {
            bool right_first = goes_before(standings[node.right], standings[node.left]);
            depth = standings[right_first ? node.right : node.left].depth + 1;
            if (right_first && node.operation != WEFT_NODE_SUB) {
                node = nodes[index] = (weft_node){node.operation, node.right, node.left};
            }
            operands = (uint64_t)standings[node.left].fingerprint << 32 |
                       standings[node.right].fingerprint;
        }
        uint64_t fingerprint = weft_index_mix(weft_index_mix(0, node.operation + 1U), operands);
        standings[index] = (standing){depth, (uint32_t)fingerprint, UNPLACED};
        greatest = depth > greatest ? depth : greatest;
    }
    return greatest;
}

/* The operand to visit next, or UNPLACED if the node is ready. */
static uint32_t pending_operand(const standing *standings, weft_node node)
{
    if (!weft_node_has_operands(node)) {
        return UNPLACED;
    }
    standing left = standings[node.left];
    standing right = standings[node.right];
    if (right.place == UNPLACED && (left.place != UNPLACED || goes_before(right, left))) {
        return node.right;
    }
    return left.place == UNPLACED ? node.left : UNPLACED;
}

static uint32_t place(walk *state, uint32_t root)
{
    standing *standings = state->standings;
    size_t top = 0;
    state->stack[0] = root;
    while (standings[root].place == UNPLACED) {
        weft_node node = state->nodes[state->stack[top]];
        uint32_t operand = pending_operand(standings, node);
        if (operand != UNPLACED) {
            state->stack[++top] = operand;
            continue;
        }
        if (weft_node_has_operands(node)) {
            node.left = standings[node.left].place;
            node.right = standings[node.right].place;
        }
        standings[state->stack[top--]].place = state->count;
        state->ordered[state->count++] = node;
    }
    return standings[root].place;
}

static void place_side(walk *state, weft_air_side *side)
{
    if (!side->is_constant) {
        side->value = place(state, side->value);
    }
}

static void place_term(walk *state, weft_term *term)
{
    uint32_t *tuple = (uint32_t *)term->tuple;
    for (size_t index = 0; index < term->width; index++) {
        tuple[index] = place(state, tuple[index]);
    }
    term->count = place(state, term->count);
    term->flag = place(state, term->flag);
}

bool weft_table_order_nodes(weft_table *table)
{
    walk state = {.nodes = table->nodes};
    state.standings = calloc(table->info.nodes, sizeof *state.standings);
    state.ordered = calloc(table->info.nodes, sizeof *state.ordered);
    if (state.standings && state.ordered) {
        size_t depth = measure(state.standings, table->nodes, table->info.nodes);
        state.stack = calloc(depth + 1, sizeof *state.stack);
    }
    bool allocated = state.stack;
    if (allocated) {
        for (size_t index = 0; index < table->info.constraints; index++) {
            table->constraints[index] = place(&state, table->constraints[index]);
            place_side(&state, &table->origins[index].left);
            place_side(&state, &table->origins[index].right);
        }
        for (size_t index = 0; index < table->info.interactions; index++) {
            place_term(&state, &table->interactions[index].term);
        }
        free(table->nodes);
        table->nodes = state.ordered;
        table->info.nodes = state.count;
    } else {
        free(state.ordered);
    }
    free(state.standings);
    free(state.stack);
    return allocated;
}
