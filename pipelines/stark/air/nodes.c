/* Builds expressions out of shared nodes.
 *
 * The degree fixes the number of quotient chunks, and so the proof's bytes. Hence nothing is folded
 * but what Plonky3 folds: two constants, a term of 0, and a factor of 0 or 1. */
#include "kernels/bits.h"
#include "pipelines/stark/air/internal.h"

static const weft_expr zero = {0};

static weft_node_note note_of(const weft_node_note *notes, weft_node node)
{
    if (!weft_node_has_operands(node)) {
        return (weft_node_note){.degree = weft_leaf_has_degree(node.operation),
                                .selects = node.operation >= WEFT_NODE_IS_FIRST};
    }
    size_t left = notes[node.left].degree;
    size_t right = notes[node.right].degree;
    size_t degree = node.operation == WEFT_NODE_MUL ? left + right : size_max(left, right);
    return (weft_node_note){.degree = (uint16_t)size_min(degree, UINT16_MAX),
                            .selects = notes[node.left].selects || notes[node.right].selects};
}

static bool is_node(const weft_air_builder *builder, uint32_t entry, weft_node node)
{
    weft_node known = builder->table->nodes[entry - 1];
    return known.operation == node.operation && known.left == node.left &&
           known.right == node.right;
}

static bool make_room_for_node(weft_air_builder *builder)
{
    weft_table *table = builder->table;
    table_draft *draft = &table->draft;
    size_t needed = table->info.nodes + 1;
    if (needed > draft->node_capacity) {
        table->nodes = weft_air_builder_reserve(builder, table->nodes, &draft->node_capacity,
                                                needed, sizeof *table->nodes);
        draft->notes = weft_air_builder_reserve(builder, draft->notes, &draft->note_capacity,
                                                needed, sizeof *draft->notes);
    }
    return !weft_air_builder_failed(builder);
}

/* Where the node's number plus one is kept, or is to be kept; NULL when out of memory. Most nodes
 * are the first to use their newer operand, and so are found without a cache miss in the index. */
static uint32_t *find_entry(weft_air_builder *builder, weft_node node)
{
    table_draft *draft = &builder->table->draft;
    if (weft_node_has_operands(node)) {
        uint32_t *entry = &draft->notes[node.left > node.right ? node.left : node.right].first_use;
        if (!*entry || is_node(builder, *entry, node)) {
            return entry;
        }
    }
    if (!weft_air_builder_allocated(builder,
                                    weft_index_reserve(&draft->node_index, draft->indexed + 1))) {
        return NULL;
    }
    uint32_t hash = (uint32_t)weft_index_mix(
        weft_index_mix(node.operation, (uint64_t)node.left << 8), node.right);
    weft_index_slot *slot = NULL;
    do {
        slot = weft_index_probe(&draft->node_index, hash, slot);
    } while (slot->entry && !is_node(builder, slot->entry, node));
    draft->indexed += !slot->entry;
    slot->hash = hash;
    return &slot->entry;
}

weft_expr weft_air_intern(weft_air_builder *builder, weft_operation operation, uint32_t left,
                          uint32_t right)
{
    weft_node node = {operation, left, right};
    uint32_t *entry = !weft_air_builder_failed(builder) && make_room_for_node(builder)
                          ? find_entry(builder, node)
                          : NULL;
    if (!entry) {
        return zero;
    }
    weft_table *table = builder->table;
    if (!*entry) {
        if (!weft_air_below_limit(builder, builder->nodes++, WEFT_AIR_MAX_NODES,
                                  "distinct subexpressions")) {
            return zero;
        }
        table->nodes[table->info.nodes] = node;
        table->draft.notes[table->info.nodes] = note_of(table->draft.notes, node);
        *entry = (uint32_t)++table->info.nodes;
    }
    return (weft_expr){*entry - 1};
}

bool weft_air_usable(weft_air_builder *builder, weft_expr expression)
{
    if (!weft_air_builder_failed(builder) && expression.node >= builder->table->info.nodes) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "an expression is not from this builder, or this table");
    }
    return !weft_air_builder_failed(builder);
}

weft_expr weft_air_next(weft_air_builder *builder, weft_expr column)
{
    if (!weft_air_usable(builder, column)) {
        return zero;
    }
    weft_node node = builder->table->nodes[column.node];
    if (node.operation != WEFT_NODE_COLUMN && node.operation != WEFT_NODE_PREPROCESSED) {
        weft_air_builder_fail(builder, WEFT_INVALID, "only a column has a next row%s",
                              node.operation == WEFT_NODE_PERIODIC
                                  ? "; for a periodic one, declare another with its values rotated"
                                  : "");
    }
    return weft_air_intern(
        builder, node.operation == WEFT_NODE_COLUMN ? WEFT_NODE_NEXT : WEFT_NODE_NEXT_PREPROCESSED,
        node.left, 0);
}

weft_expr weft_air_constant(weft_air_builder *builder, uint32_t canonical)
{
    if (!weft_air_builder_failed(builder) && canonical >= builder->air->modulus) {
        weft_air_builder_fail(builder, WEFT_INVALID, "the constant %u is not below the modulus %u",
                              canonical, builder->air->modulus);
    }
    return weft_air_intern(builder, WEFT_NODE_CONSTANT, canonical, 0);
}

weft_expr weft_air_selector(weft_air_builder *builder, weft_selector selector)
{
    switch (selector) {
    case WEFT_EVERY:
        return weft_air_constant(builder, 1);
    case WEFT_FIRST:
        return weft_air_intern(builder, WEFT_NODE_IS_FIRST, 0, 0);
    case WEFT_LAST:
        return weft_air_intern(builder, WEFT_NODE_IS_LAST, 0, 0);
    case WEFT_TRANSITION:
        return weft_air_intern(builder, WEFT_NODE_IS_TRANSITION, 0, 0);
    }
    weft_air_builder_fail(builder, WEFT_INVALID, "unknown selector %d", (int)selector);
    return zero;
}

weft_air_side weft_air_side_of(const weft_air_builder *builder, weft_expr expression)
{
    weft_node node = builder->table->nodes[expression.node];
    bool is_constant = node.operation == WEFT_NODE_CONSTANT;
    return (weft_air_side){is_constant, is_constant ? node.left : expression.node};
}

static weft_expr combine(weft_air_builder *builder, weft_operation operation, weft_expr left,
                         weft_expr right)
{
    if (!weft_air_usable(builder, left) || !weft_air_usable(builder, right)) {
        return zero;
    }
    weft_air_side first = weft_air_side_of(builder, left);
    weft_air_side second = weft_air_side_of(builder, right);
    if (first.is_constant && second.is_constant) {
        return weft_air_constant(
            builder, weft_node_apply(operation, first.value, second.value, builder->air->modulus));
    }
    bool commutes = operation != WEFT_NODE_SUB;
    uint32_t neutral = operation == WEFT_NODE_MUL;
    if (second.is_constant && second.value == neutral) {
        return left;
    }
    if (commutes && first.is_constant && first.value == neutral) {
        return right;
    }
    if (operation == WEFT_NODE_MUL && (left.node == zero.node || right.node == zero.node)) {
        return zero;
    }
    if (commutes && left.node > right.node) {
        return weft_air_intern(builder, operation, right.node, left.node);
    }
    return weft_air_intern(builder, operation, left.node, right.node);
}

weft_expr weft_air_add(weft_air_builder *builder, weft_expr left, weft_expr right)
{
    return combine(builder, WEFT_NODE_ADD, left, right);
}

weft_expr weft_air_sub(weft_air_builder *builder, weft_expr left, weft_expr right)
{
    return combine(builder, WEFT_NODE_SUB, left, right);
}

weft_expr weft_air_mul(weft_air_builder *builder, weft_expr left, weft_expr right)
{
    return combine(builder, WEFT_NODE_MUL, left, right);
}

weft_expr weft_air_neg(weft_air_builder *builder, weft_expr operand)
{
    return weft_air_sub(builder, zero, operand);
}

weft_expr weft_air_pow(weft_air_builder *builder, weft_expr base, uint32_t exponent)
{
    weft_expr power = weft_air_constant(builder, 1);
    while (weft_air_usable(builder, base) && exponent) {
        if (exponent & 1) {
            power = weft_air_mul(builder, power, base);
        }
        exponent >>= 1;
        if (exponent) {
            base = weft_air_mul(builder, base, base);
        }
    }
    return power;
}
