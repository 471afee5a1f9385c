/* Flattens each value of a lookup into a constant plus multiples of columns. Whatever else occurs
 * in it becomes a derived column, which the interpreter of constraints evaluates. */
#include "tasks/fractions.h"

#include <stdlib.h>

#include "kernels/logup.h"
#include "tasks/program.h"

/* Shared subexpressions are flattened again at each use, so this bounds the work on one value. */
#define MOST_STEPS 96

/* A power of beta, a length, a constant, and an operand and a factor for each step. */
#define MOST_SUM_WORDS (3 + 2 * MOST_STEPS)

typedef struct flattener {
    weft_graph *graph;
    const weft_circuit *circuit;
    uint32_t modulus;
    uint32_t *code;
    size_t length, capacity;
    uint32_t *derived, *places; /* nodes; and for each node, its place among them plus one */
    size_t derived_count;
    double operations;
} flattener;

typedef struct multiple {
    uint32_t node, factor;
} multiple;

static bool make_room(flattener *self)
{
    if (self->length + MOST_SUM_WORDS > self->capacity) {
        self->capacity = 2 * (self->length + MOST_SUM_WORDS);
        uint32_t *moved = reallocarray(self->code, self->capacity, sizeof *moved);
        if (!moved) {
            weft_graph_fail(self->graph, WEFT_EXHAUSTED, "out of memory while compiling lookups");
        }
        self->code = moved ? moved : self->code;
    }
    return !weft_graph_status(self->graph, NULL);
}

static void put(flattener *self, size_t word)
{
    if (make_room(self)) {
        self->code[self->length++] = (uint32_t)word;
    }
}

static uint32_t operand_of(flattener *self, uint32_t index)
{
    weft_node node = self->circuit->nodes[index];
    switch (node.operation) {
    case WEFT_NODE_COLUMN:
        return node.left * LOGUP_SOURCES + SOURCE_TRACE;
    case WEFT_NODE_PREPROCESSED:
        return node.left * LOGUP_SOURCES + SOURCE_PREPROCESSED;
    case WEFT_NODE_PERIODIC:
        return node.left * LOGUP_SOURCES + SOURCE_PERIODIC;
    default:
        if (!self->places[index]) {
            self->derived[self->derived_count++] = index;
            self->places[index] = (uint32_t)self->derived_count;
        }
        return (self->places[index] - 1) * LOGUP_SOURCES + SOURCE_DERIVED;
    }
}

/* Writes the parts of a sum, a difference or a product with a constant, and returns their number.
 */
static size_t split(const flattener *self, multiple *parts, multiple whole)
{
    const weft_node *nodes = self->circuit->nodes;
    weft_node node = nodes[whole.node];
    if (node.operation == WEFT_NODE_ADD || node.operation == WEFT_NODE_SUB) {
        bool negates = node.operation == WEFT_NODE_SUB && whole.factor;
        parts[0] = (multiple){node.left, whole.factor};
        parts[1] = (multiple){node.right, negates ? self->modulus - whole.factor : whole.factor};
        return 2;
    }
    if (node.operation != WEFT_NODE_MUL) {
        return 0;
    }
    bool on_left = nodes[node.left].operation == WEFT_NODE_CONSTANT;
    weft_node constant = nodes[on_left ? node.left : node.right];
    parts[0] = (multiple){on_left ? node.right : node.left,
                          weft_scalar_multiply(self->circuit->field, whole.factor, constant.left)};
    return constant.operation == WEFT_NODE_CONSTANT;
}

static void put_sum(flattener *self, uint32_t root)
{
    weft_field field = self->circuit->field;
    if (!weft_require(self->graph, root < self->circuit->node_count, "logup",
                      "a value is no node") ||
        !make_room(self)) {
        return;
    }
    uint32_t *head = self->code + self->length;
    uint32_t *end = head + 2;
    uint64_t constant = 0;
    multiple pending[MOST_STEPS + 1] = {{root, 1}};
    for (size_t depth = 1, steps = 1; depth;) {
        multiple top = pending[--depth];
        weft_node node = self->circuit->nodes[top.node];
        size_t parts = steps + 2 <= MOST_STEPS ? split(self, pending + depth, top) : 0;
        depth += parts;
        steps += parts;
        if (node.operation == WEFT_NODE_CONSTANT) {
            constant += weft_scalar_multiply(field, top.factor, node.left);
        } else if (!parts) {
            *end++ = operand_of(self, top.node);
            *end++ = weft_to_montgomery(field, top.factor);
            self->operations += top.factor == 1 ? 5 : 5 + MULTIPLY_COST;
        }
    }
    head[0] = (uint32_t)(end - head) / 2 - 1;
    head[1] = weft_to_montgomery(field, (uint32_t)(constant % self->modulus));
    self->length = (size_t)(end - self->code);
}

static void put_term(flattener *self, weft_fraction fraction, weft_term term, size_t widest)
{
    if (!weft_require(self->graph, term.width <= widest && fraction.bus < self->modulus - 1,
                      "logup",
                      "a tuple is wider than the powers of beta allow, or its bus is no element")) {
        return;
    }
    put(self, term.width + 1);
    put(self, widest);
    put(self, 0);
    put(self, weft_to_montgomery(self->circuit->field, self->modulus - 1 - fraction.bus));
    for (size_t i = 0; i < term.width; i++) {
        put(self, term.width - 1 - i);
        put_sum(self, term.tuple[i]);
    }
    put_sum(self, term.count);
    if (fraction.exclusive) {
        put_sum(self, term.flag);
    }
    self->operations += 35.0 * (double)term.width + 300;
}

fraction_program weft_compile_fractions(weft_graph *graph, coset_rows all,
                                        weft_constraints constraints, weft_lookups lookups,
                                        weft_view matrix)
{
    const weft_circuit *circuit = constraints.circuit;
    if (!weft_require_circuit(graph, constraints, matrix.columns)) {
        return (fraction_program){0};
    }
    flattener self = {graph, circuit, weft_field_describe(circuit->field)->modulus,
                      .derived = calloc(2 * circuit->node_count + 1, sizeof *self.derived)};
    if (!self.derived) {
        weft_graph_fail(graph, WEFT_EXHAUSTED, "out of memory while compiling lookups");
        return (fraction_program){0};
    }
    self.places = self.derived + circuit->node_count;
    for (size_t f = 0; f < lookups.count; f++) {
        weft_fraction fraction = lookups.fractions[f];
        put(&self, fraction.count);
        put(&self, fraction.exclusive);
        for (size_t t = 0; t < fraction.count; t++) {
            put_term(&self, fraction, fraction.terms[t], lookups.beta_powers.rows - 1);
        }
    }
    fraction_program made = {weft_constant(graph, "fractions", self.code, self.length, 1),
                             .operations = self.operations};
    if (self.derived_count) {
        made.derived =
            weft_evaluate_nodes(graph, all, constraints, matrix, self.derived, self.derived_count);
    }
    free(self.code);
    free(self.derived);
    return made;
}
