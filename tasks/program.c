/* Compiles constraints one after another, depth first, so that few registers are live at once. */
#include "tasks/program.h"

#include <stdlib.h>

/* A column is prefetched this many instructions before it is read, unless it was read lately. */
#define PREFETCH_DISTANCE 32
#define EARLIEST_PREFETCH 256
#define STILL_CACHED 2000

#define MAX_NODES ((size_t)1 << 26)
#define NOT_READY UINT32_MAX

typedef struct value {
    uint32_t uses;    /* that are still to be compiled */
    uint32_t need;    /* roughly how many registers it takes to compute */
    uint32_t operand; /* where it is, or NOT_READY */
} value;

typedef struct compiler {
    const weft_circuit *circuit;
    program made;
    value *values;
    uint32_t *pending; /* nodes that wait for their operands */
    uint32_t *spare;   /* registers */
    size_t spare_count;
    instruction *code;
    size_t length;
} compiler;

static bool is_operator(weft_node node)
{
    return node.operation >= WEFT_NODE_ADD;
}

static uint32_t operand_of(unsigned kind, size_t index)
{
    return (uint32_t)(index * OPERAND_KINDS + kind);
}

static const char *check_node(weft_node node, size_t index, const size_t *limits)
{
    if (is_operator(node)) {
        bool sound = node.operation <= WEFT_NODE_MUL && node.left < index && node.right < index;
        return sound ? NULL : "a node is unknown, or reads one that does not precede it";
    }
    return node.operation >= WEFT_NODE_IS_FIRST || node.left < limits[node.operation]
               ? NULL
               : "a constant, public value or column is out of range";
}

static size_t widest_matrix(weft_constraints constraints, size_t columns)
{
    return size_max(columns,
                    size_max(constraints.preprocessed.columns, constraints.periodic.columns));
}

static const char *check_circuit(weft_constraints constraints, size_t columns)
{
    const weft_circuit *circuit = constraints.circuit;
    if (circuit->node_count > MAX_NODES || circuit->constraint_count > MAX_NODES ||
        widest_matrix(constraints, columns) > MAX_NODES) {
        return "the circuit has more than 2^26 nodes, constraints or columns";
    }
    for (size_t i = 0; i < circuit->constraint_count; i++) {
        if (circuit->constraints[i] >= circuit->node_count) {
            return "a constraint is no node";
        }
    }
    const size_t limits[] = {
        [WEFT_NODE_CONSTANT] = weft_field_describe(circuit->field)->modulus,
        [WEFT_NODE_PUBLIC] = constraints.public_values.rows,
        [WEFT_NODE_COLUMN] = columns,
        [WEFT_NODE_NEXT] = columns,
        [WEFT_NODE_PREPROCESSED] = constraints.preprocessed.columns,
        [WEFT_NODE_NEXT_PREPROCESSED] = constraints.preprocessed.columns,
        [WEFT_NODE_PERIODIC] = constraints.periodic.columns,
    };
    const char *problem = NULL;
    for (size_t i = 0; i < circuit->node_count && !problem; i++) {
        problem = check_node(circuit->nodes[i], i, limits);
    }
    return problem;
}

bool weft_require_circuit(weft_graph *graph, weft_constraints constraints, size_t columns)
{
    const char *problem = check_circuit(constraints, columns);
    return weft_require(graph, !problem, "quotient", problem);
}

static void count_uses(compiler *self)
{
    const weft_circuit *circuit = self->circuit;
    for (size_t i = 0; i < circuit->constraint_count; i++) {
        self->values[circuit->constraints[i]].uses++;
    }
    size_t end_next = 0;
    self->made.first_next = SIZE_MAX;
    for (size_t i = circuit->node_count; i--;) {
        weft_node node = circuit->nodes[i];
        if (self->values[i].uses && is_operator(node)) {
            self->values[node.left].uses++;
            self->values[node.right].uses++;
        } else if (self->values[i].uses && node.operation == WEFT_NODE_NEXT) {
            self->made.first_next = size_min(self->made.first_next, node.left);
            end_next = size_max(end_next, node.left + 1);
        }
    }
    self->made.first_next = size_min(self->made.first_next, end_next);
    self->made.next_span = end_next - self->made.first_next;
}

static void place_leaves(compiler *self)
{
    for (size_t i = 0; i < self->circuit->node_count; i++) {
        weft_node node = self->circuit->nodes[i];
        value *own = &self->values[i];
        own->operand = NOT_READY;
        if (is_operator(node)) {
            uint32_t left = self->values[node.left].need;
            uint32_t right = self->values[node.right].need;
            own->need = (uint32_t)size_max(left, right) + (left == right);
        } else if (node.operation == WEFT_NODE_COLUMN) {
            own->operand = operand_of(OPERAND_COLUMN, node.left);
        } else if (node.operation == WEFT_NODE_NEXT) {
            own->operand = operand_of(OPERAND_NEXT, node.left - self->made.first_next);
        } else if (node.operation == WEFT_NODE_PREPROCESSED) {
            own->operand = operand_of(OPERAND_PREPROCESSED, node.left);
        } else if (node.operation == WEFT_NODE_NEXT_PREPROCESSED) {
            own->operand = operand_of(OPERAND_NEXT_PREPROCESSED, node.left);
            self->made.uses_next_preprocessed |= own->uses > 0;
        } else if (node.operation == WEFT_NODE_PERIODIC) {
            own->operand = operand_of(OPERAND_PERIODIC, node.left);
        } else if (node.operation >= WEFT_NODE_IS_FIRST && own->uses) {
            own->operand = operand_of(OPERAND_SELECTOR, node.operation - WEFT_NODE_IS_FIRST);
            *(node.operation == WEFT_NODE_IS_TRANSITION ? &self->made.uses_transition
                                                        : &self->made.uses_ends) = true;
        }
    }
}

static void free_register(compiler *self, uint32_t operand)
{
    if (operand % OPERAND_KINDS == OPERAND_REGISTER) {
        self->spare[self->spare_count++] = operand / OPERAND_KINDS;
    }
}

/* Returns the operand, whose register the next instruction may already overwrite. */
static uint32_t consume(compiler *self, uint32_t node)
{
    value *own = &self->values[node];
    if (--own->uses == 0) {
        free_register(self, own->operand);
    }
    return own->operand;
}

static uint32_t emit(compiler *self, opcode code, uint32_t left, uint32_t right)
{
    size_t target = self->spare_count ? self->spare[--self->spare_count] : self->made.registers++;
    self->code[self->length++] =
        (instruction){(uint32_t)(target << OPCODE_BITS | code), left, right, 0};
    self->made.operations +=
        code == OP_MULTIPLY || code == OP_MULTIPLY_CONSTANT ? MULTIPLY_COST + 2 : 5;
    return operand_of(OPERAND_REGISTER, target);
}

static bool is_constant(const compiler *self, uint32_t node)
{
    return self->circuit->nodes[node].operation == WEFT_NODE_CONSTANT;
}

/* One operand is a constant, which the instruction carries. */
static uint32_t emit_with_constant(compiler *self, weft_node node)
{
    weft_field field = self->circuit->field;
    bool on_right = is_constant(self, node.right);
    uint32_t constant = self->circuit->nodes[on_right ? node.right : node.left].left;
    uint32_t other = consume(self, on_right ? node.left : node.right);
    if (node.operation == WEFT_NODE_MUL && constant == 2) {
        return emit(self, OP_ADD, other, other);
    }
    opcode code = node.operation == WEFT_NODE_MUL ? OP_MULTIPLY_CONSTANT : OP_ADD_CONSTANT;
    if (node.operation == WEFT_NODE_SUB && on_right) {
        constant = weft_field_describe(field)->modulus - constant;
    } else if (node.operation == WEFT_NODE_SUB) {
        code = OP_SUBTRACT_FROM_CONSTANT;
    }
    return emit(self, code, other, weft_to_montgomery(field, constant));
}

static uint32_t emit_node(compiler *self, weft_node node)
{
    if (node.operation == WEFT_NODE_CONSTANT) {
        return emit(self, OP_CONSTANT, 0, weft_to_montgomery(self->circuit->field, node.left));
    }
    if (node.operation == WEFT_NODE_PUBLIC) {
        return emit(self, OP_PUBLIC, 0, node.left);
    }
    if (is_constant(self, node.left) || is_constant(self, node.right)) {
        return emit_with_constant(self, node);
    }
    uint32_t left = consume(self, node.left);
    return emit(self, OP_ADD + (node.operation - WEFT_NODE_ADD), left, consume(self, node.right));
}

/* The operand to compute first, which is the more demanding one; or NOT_READY if none is left. */
static uint32_t missing_operand(const compiler *self, weft_node node)
{
    if (!is_operator(node)) {
        return NOT_READY;
    }
    bool right_carried = is_constant(self, node.right);
    bool left_carried = !right_carried && is_constant(self, node.left);
    bool right = !right_carried && self->values[node.right].operand == NOT_READY;
    bool left = !left_carried && self->values[node.left].operand == NOT_READY;
    if (right && (!left || self->values[node.right].need > self->values[node.left].need)) {
        return node.right;
    }
    return left ? node.left : NOT_READY;
}

static void compute(compiler *self, uint32_t root)
{
    size_t depth = 0;
    self->pending[depth++] = root;
    while (self->values[root].operand == NOT_READY) {
        uint32_t top = self->pending[depth - 1];
        uint32_t missing = missing_operand(self, self->circuit->nodes[top]);
        if (missing == NOT_READY) {
            self->values[top].operand = emit_node(self, self->circuit->nodes[top]);
            depth--;
        } else {
            self->pending[depth++] = missing;
        }
    }
}

/* Constraints are folded in pairs. An odd one out is paired with a zero before it. */
static void fold_constraints(compiler *self)
{
    const uint32_t *constraints = self->circuit->constraints;
    size_t count = self->circuit->constraint_count;
    for (size_t second = 1 - count % 2; second < count; second += 2) {
        uint32_t left = 0;
        if (second) {
            compute(self, constraints[second - 1]);
            compute(self, constraints[second]);
            left = consume(self, constraints[second - 1]);
        } else {
            compute(self, constraints[second]);
            left = emit(self, OP_CONSTANT, 0, 0);
            free_register(self, left);
        }
        uint32_t power = (uint32_t)(count - 1 - second);
        self->code[self->length++] = (instruction){power << OPCODE_BITS | OP_FOLD, left,
                                                   consume(self, constraints[second]), 0};
    }
}

static void prefetch(compiler *self, uint32_t *last_read, size_t at, uint32_t operand)
{
    if (operand % OPERAND_KINDS < OPERAND_COLUMN) {
        return;
    }
    bool cached = last_read[operand] && at - last_read[operand] < STILL_CACHED;
    last_read[operand] = (uint32_t)at + 1;
    for (size_t back = PREFETCH_DISTANCE; !cached && back <= size_min(at, EARLIEST_PREFETCH);
         back++) {
        if (!self->code[at - back].upcoming) {
            self->code[at - back].upcoming = operand;
            return;
        }
    }
}

/* `last_read` has a zero for each operand code; afterwards the columns that are read have none. */
static void plan_prefetches(compiler *self, uint32_t *last_read)
{
    for (size_t at = 0; at < self->length; at++) {
        opcode code = self->code[at].operation % (1 << OPCODE_BITS);
        prefetch(self, last_read, at, self->code[at].left);
        if (code <= OP_MULTIPLY || code == OP_FOLD) {
            prefetch(self, last_read, at, self->code[at].right);
        }
    }
}

static void publish(weft_graph *graph, compiler *self, const uint32_t *last_read)
{
    size_t count = 0;
    for (size_t column = 0; column < self->made.next_span; column++) {
        if (last_read[operand_of(OPERAND_NEXT, column)]) {
            self->pending[count++] = (uint32_t)column;
        }
    }
    self->made.next_columns = weft_constant(graph, "next columns", self->pending, count, 1);
    self->made.instructions =
        weft_constant(graph, "program", (const uint32_t *)self->code, 4 * self->length, 1);
}

program weft_compile(weft_graph *graph, weft_constraints constraints, size_t columns)
{
    const weft_circuit *circuit = constraints.circuit;
    if (!weft_require_circuit(graph, constraints, columns)) {
        return (program){0};
    }
    size_t room = circuit->node_count + 2;
    compiler self = {
        .circuit = circuit,
        .values = calloc(room, sizeof *self.values),
        .pending = calloc(room, sizeof *self.pending),
        .spare = calloc(room, sizeof *self.spare),
        .code = calloc(room + circuit->constraint_count, sizeof *self.code),
    };
    uint32_t *last_read =
        calloc(widest_matrix(constraints, columns) * OPERAND_KINDS + 1, sizeof *last_read);
    if (self.values && self.pending && self.spare && self.code && last_read) {
        count_uses(&self);
        place_leaves(&self);
        fold_constraints(&self);
        plan_prefetches(&self, last_read);
        publish(graph, &self, last_read);
    } else {
        weft_graph_fail(graph, WEFT_EXHAUSTED, "out of memory while compiling constraints");
    }
    free(self.values);
    free(self.pending);
    free(self.spare);
    free(self.code);
    free(last_read);
    return self.made;
}
