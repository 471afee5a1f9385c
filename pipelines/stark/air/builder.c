/* Builds constraints out of shared nodes.
 *
 * The degree fixes the number of quotient chunks, and so the proof's bytes. Hence nothing is folded
 * but what Plonky3 folds: two constants, a term of 0, and a factor of 0 or 1. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/air/internal.h"

static const weft_expr zero = {0};

static bool failed(const weft_air_builder *builder)
{
    return !builder || builder->status != WEFT_OK;
}

void weft_air_builder_fail(weft_air_builder *builder, weft_status status, const char *format, ...)
{
    if (failed(builder)) {
        return;
    }
    builder->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(builder->error.message, sizeof builder->error.message, format, arguments);
    va_end(arguments);
}

bool weft_air_builder_allocated(weft_air_builder *builder, bool allocated)
{
    if (!allocated) {
        weft_air_builder_fail(builder, WEFT_EXHAUSTED, "out of memory for the AIR");
    }
    return allocated;
}

/* Returns `items` with room for `needed`, or as they were after failing the builder. */
static void *reserve(weft_air_builder *builder, void *items, size_t *capacity, size_t needed,
                     size_t item_size)
{
    void *moved = weft_array_reserve(items, capacity, needed, item_size);
    return weft_air_builder_allocated(builder, moved) ? moved : items;
}

static bool below_limit(weft_air_builder *builder, size_t count, unsigned limit, const char *what)
{
    if (count >= limit) {
        weft_air_builder_fail(builder, WEFT_INVALID, "an AIR may have at most %u %s", limit, what);
    }
    return !failed(builder);
}

size_t weft_air_store_string(weft_air_builder *builder, const char *text, size_t length)
{
    weft_air *air = builder->air;
    size_t offset = builder->string_size;
    air->strings =
        reserve(builder, air->strings, &builder->string_capacity, offset + length + 1, 1);
    if (failed(builder)) {
        return 0;
    }
    memcpy(air->strings + offset, text, length);
    air->strings[offset + length] = '\0';
    builder->string_size += length + 1;
    return offset;
}

static uint16_t degree_of(const weft_air_builder *builder, weft_node node)
{
    if (!weft_node_has_operands(node)) {
        return weft_leaf_has_degree(node.operation);
    }
    unsigned left = builder->notes[node.left].degree;
    unsigned right = builder->notes[node.right].degree;
    if (node.operation == WEFT_NODE_MUL) {
        return (uint16_t)(left + right < UINT16_MAX ? left + right : UINT16_MAX);
    }
    return (uint16_t)(left > right ? left : right);
}

static bool is_node(const weft_air_builder *builder, uint32_t entry, weft_node node)
{
    weft_node known = builder->air->nodes[entry - 1];
    return known.operation == node.operation && known.left == node.left &&
           known.right == node.right;
}

static bool make_room_for_node(weft_air_builder *builder)
{
    weft_air *air = builder->air;
    size_t needed = air->info.nodes + 1;
    if (needed > builder->node_capacity) {
        air->nodes =
            reserve(builder, air->nodes, &builder->node_capacity, needed, sizeof *air->nodes);
        builder->notes = reserve(builder, builder->notes, &builder->note_capacity, needed,
                                 sizeof *builder->notes);
    }
    return !failed(builder);
}

/* Where the node's number plus one is kept, or is to be kept; NULL when out of memory. Most nodes
 * are the first to use their newer operand, and so are found without a cache miss in the index. */
static uint32_t *find_entry(weft_air_builder *builder, weft_node node)
{
    if (weft_node_has_operands(node)) {
        uint32_t *entry =
            &builder->notes[node.left > node.right ? node.left : node.right].first_use;
        if (!*entry || is_node(builder, *entry, node)) {
            return entry;
        }
    }
    if (!weft_air_builder_allocated(
            builder, weft_index_reserve(&builder->node_index, builder->indexed + 1))) {
        return NULL;
    }
    uint32_t hash = (uint32_t)weft_index_mix(
        weft_index_mix(node.operation, (uint64_t)node.left << 8), node.right);
    weft_index_slot *slot = NULL;
    do {
        slot = weft_index_probe(&builder->node_index, hash, slot);
    } while (slot->entry && !is_node(builder, slot->entry, node));
    builder->indexed += !slot->entry;
    slot->hash = hash;
    return &slot->entry;
}

/* Finds the node, or else adds it. */
static weft_expr intern(weft_air_builder *builder, weft_operation operation, uint32_t left,
                        uint32_t right)
{
    weft_node node = {operation, left, right};
    uint32_t *entry =
        !failed(builder) && make_room_for_node(builder) ? find_entry(builder, node) : NULL;
    if (!entry) {
        return zero;
    }
    weft_air *air = builder->air;
    if (!*entry) {
        if (!below_limit(builder, air->info.nodes, WEFT_AIR_MAX_NODES, "distinct subexpressions")) {
            return zero;
        }
        air->nodes[air->info.nodes] = node;
        builder->notes[air->info.nodes] = (weft_node_note){.degree = degree_of(builder, node)};
        *entry = (uint32_t)++air->info.nodes;
    }
    return (weft_expr){*entry - 1};
}

static bool usable(weft_air_builder *builder, weft_expr expression)
{
    if (!failed(builder) && expression.node >= builder->air->info.nodes) {
        weft_air_builder_fail(builder, WEFT_INVALID, "an expression is not from this builder");
    }
    return !failed(builder);
}

weft_air_builder *weft_air_begin(weft_field field)
{
    weft_air_builder *builder = calloc(1, sizeof *builder);
    weft_air *air = calloc(1, sizeof *air);
    if (!builder || !air) {
        free(builder);
        free(air);
        return NULL;
    }
    builder->air = air;
    const weft_field_info *known = weft_field_describe(field);
    if (known) {
        air->info.field = field;
        air->modulus = known->modulus;
    } else {
        weft_air_builder_fail(builder, WEFT_INVALID, "unknown field %d", (int)field);
    }
    intern(builder, WEFT_NODE_CONSTANT, 0, 0);
    return builder;
}

void weft_air_set_witness_public(weft_air_builder *builder)
{
    if (!failed(builder)) {
        builder->air->info.witness_public = true;
    }
}

void weft_air_set_rows(weft_air_builder *builder, size_t rows)
{
    if (!failed(builder)) {
        builder->air->info.rows = 0;
        builder->status = weft_air_accept_rows(builder->air, rows, &builder->error);
        builder->air->info.rows = rows;
    }
}

void weft_air_set_degree(weft_air_builder *builder, unsigned degree)
{
    if (degree > WEFT_AIR_MAX_DEGREE) {
        weft_air_builder_fail(builder, WEFT_INVALID, "degree %u is above the limit of %u", degree,
                              WEFT_AIR_MAX_DEGREE);
    }
    if (!failed(builder) && degree > builder->air->info.degree) {
        builder->air->info.degree = degree;
    }
}

void weft_air_open_next_row(weft_air_builder *builder)
{
    if (!failed(builder)) {
        builder->air->info.opens_next_row = true;
    }
}

static weft_expr declare(weft_air_builder *builder, weft_operation leaf, const char *name)
{
    if (!name) {
        weft_air_builder_fail(builder, WEFT_INVALID, "a column or public value has no name");
        return zero;
    }
    if (failed(builder)) {
        return zero;
    }
    weft_air *air = builder->air;
    bool is_column = leaf == WEFT_NODE_COLUMN;
    weft_air_names *names = is_column ? &air->column_names : &air->public_names;
    size_t *count = is_column ? &air->info.columns : &air->info.public_values;
    names->offsets =
        reserve(builder, names->offsets, &names->capacity, *count + 1, sizeof *names->offsets);
    if (is_column ? !below_limit(builder, *count, WEFT_AIR_MAX_COLUMNS, "columns")
                  : !below_limit(builder, *count, WEFT_AIR_MAX_PUBLIC, "public values")) {
        return zero;
    }
    names->offsets[*count] = weft_air_store_string(builder, name, strlen(name));
    return intern(builder, leaf, (uint32_t)(*count)++, 0);
}

weft_expr weft_air_column(weft_air_builder *builder, const char *name)
{
    return declare(builder, WEFT_NODE_COLUMN, name);
}

weft_expr weft_air_public(weft_air_builder *builder, const char *name)
{
    return declare(builder, WEFT_NODE_PUBLIC, name);
}

weft_expr weft_air_next(weft_air_builder *builder, weft_expr column)
{
    if (!usable(builder, column)) {
        return zero;
    }
    weft_node node = builder->air->nodes[column.node];
    if (node.operation != WEFT_NODE_COLUMN) {
        weft_air_builder_fail(builder, WEFT_INVALID, "only a column has a next row");
    }
    return intern(builder, WEFT_NODE_NEXT, node.left, 0);
}

weft_expr weft_air_constant(weft_air_builder *builder, uint32_t canonical)
{
    if (!failed(builder) && canonical >= builder->air->modulus) {
        weft_air_builder_fail(builder, WEFT_INVALID, "the constant %u is not below the modulus %u",
                              canonical, builder->air->modulus);
    }
    return intern(builder, WEFT_NODE_CONSTANT, canonical, 0);
}

weft_expr weft_air_selector(weft_air_builder *builder, weft_selector selector)
{
    switch (selector) {
    case WEFT_EVERY:
        return weft_air_constant(builder, 1);
    case WEFT_FIRST:
        return intern(builder, WEFT_NODE_IS_FIRST, 0, 0);
    case WEFT_LAST:
        return intern(builder, WEFT_NODE_IS_LAST, 0, 0);
    case WEFT_TRANSITION:
        return intern(builder, WEFT_NODE_IS_TRANSITION, 0, 0);
    }
    weft_air_builder_fail(builder, WEFT_INVALID, "unknown selector %d", (int)selector);
    return zero;
}

static weft_air_side side_of(const weft_air_builder *builder, weft_expr expression)
{
    weft_node node = builder->air->nodes[expression.node];
    bool is_constant = node.operation == WEFT_NODE_CONSTANT;
    return (weft_air_side){is_constant, is_constant ? node.left : expression.node};
}

static weft_expr combine(weft_air_builder *builder, weft_operation operation, weft_expr left,
                         weft_expr right)
{
    if (!usable(builder, left) || !usable(builder, right)) {
        return zero;
    }
    weft_air_side first = side_of(builder, left);
    weft_air_side second = side_of(builder, right);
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
        return intern(builder, operation, right.node, left.node);
    }
    return intern(builder, operation, left.node, right.node);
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
    while (usable(builder, base) && exponent) {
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

void weft_air_assert(weft_air_builder *builder, weft_selector selector, weft_expr left,
                     weft_expr right)
{
    weft_expr difference = weft_air_sub(builder, left, right);
    weft_expr constraint = weft_air_mul(builder, weft_air_selector(builder, selector), difference);
    if (failed(builder)) {
        return;
    }
    weft_air *air = builder->air;
    size_t count = air->info.constraints;
    unsigned degree = builder->notes[constraint.node].degree;
    if (degree > WEFT_AIR_MAX_DEGREE) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "constraint %zu has degree %u%s, above the limit of %u", count,
                              degree, degree == UINT16_MAX ? " or more" : "", WEFT_AIR_MAX_DEGREE);
    }
    air->constraints = reserve(builder, air->constraints, &builder->constraint_capacity, count + 1,
                               sizeof *air->constraints);
    air->origins =
        reserve(builder, air->origins, &builder->origin_capacity, count + 1, sizeof *air->origins);
    if (below_limit(builder, count, WEFT_AIR_MAX_CONSTRAINTS, "constraints")) {
        air->constraints[count] = constraint.node;
        air->origins[count] =
            (weft_air_origin){.left = side_of(builder, left), .right = side_of(builder, right)};
        air->info.constraints++;
        weft_air_set_degree(builder, degree);
    }
}

static void complete(weft_air_builder *builder)
{
    weft_air *air = builder->air;
    if (air->info.columns == 0) {
        weft_air_builder_fail(builder, WEFT_INVALID, "the AIR has no columns");
    }
    if (failed(builder) || !weft_air_builder_allocated(builder, weft_air_order_nodes(air))) {
        return;
    }
    air->circuit = (weft_circuit){air->info.field, air->nodes, air->info.nodes, air->constraints,
                                  air->info.constraints};
    for (size_t node = 0; node < air->info.nodes; node++) {
        air->info.opens_next_row |= air->nodes[node].operation == WEFT_NODE_NEXT;
    }
    weft_air_builder_allocated(builder, weft_air_weighted_degree(&air->transition_power, air, 0));
    if (!weft_air_compute_digest(air)) {
        weft_air_builder_fail(builder, WEFT_EXHAUSTED, "OpenSSL could not compute SHA-256");
    }
}

weft_status weft_air_finish(weft_air **air, weft_air_builder *builder, weft_error *error)
{
    *air = NULL;
    if (!builder) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the AIR");
    }
    free(builder->node_index.slots);
    free(builder->notes);
    complete(builder);
    weft_status status = builder->status;
    if (status == WEFT_OK) {
        *air = builder->air;
    } else {
        weft_fail(error, status, "%s", builder->error.message);
        weft_air_destroy(builder->air);
    }
    free(builder);
    return status;
}
