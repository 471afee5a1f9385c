/* The blocks of weft/quotient.h, on random circuits. */
#include "weft/quotient.h"

#include "tests/support/reference/constraints.h"
#include "tests/tasks/properties/properties.h"

/* Mostly a recent node, so that expressions grow deep. */
static uint32_t earlier_node(size_t count)
{
    return random_between(count > 4 && !random_one_in(3) ? count - 4 : 0, count - 1);
}

static weft_node random_node(const ring *in, size_t index, size_t columns, size_t public_count)
{
    weft_node node = {.operation = index && !random_one_in(3)
                                       ? random_between(WEFT_NODE_ADD, WEFT_NODE_MUL)
                                   : random_one_in(4)
                                       ? random_between(WEFT_NODE_IS_FIRST, WEFT_NODE_IS_TRANSITION)
                                       : random_between(WEFT_NODE_CONSTANT, WEFT_NODE_NEXT)};
    if (node.operation >= WEFT_NODE_ADD) {
        node.left = earlier_node(index);
        node.right = earlier_node(index);
    } else if (node.operation == WEFT_NODE_COLUMN || node.operation == WEFT_NODE_NEXT) {
        node.left = random_between(0, columns - 1);
    } else if (node.operation == WEFT_NODE_PUBLIC && public_count) {
        node.left = random_between(0, public_count - 1);
    } else if (node.operation <= WEFT_NODE_PUBLIC) {
        node = (weft_node){WEFT_NODE_CONSTANT, .left = *matrix_random(in, 1, 1).words};
    }
    return node;
}

/* Some nodes serve no constraint, and some constraints are leaves or repeat. */
static weft_circuit random_circuit(const ring *in, size_t count, size_t columns,
                                   size_t public_count)
{
    weft_node *nodes = keep(count, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = random_node(in, i, columns, public_count);
    }
    size_t constraint_count = random_between(0, count / 3 + 2);
    uint32_t *constraints = keep(constraint_count, sizeof *constraints);
    for (size_t i = 0; i < constraint_count; i++) {
        constraints[i] = random_between(0, count - 1);
    }
    note("%zu nodes, %zu constraints", count, constraint_count);
    return (weft_circuit){in->field, nodes, count, constraints, constraint_count};
}

static void try_constraints(trial *self, bool shifted)
{
    const ring *in = &self->in;
    unsigned log_rows = random_between(0, 13);
    unsigned log_height = log_rows + (shifted ? random_between(0, log_rows > 9 ? 1 : 3) : 0);
    matrix values = matrix_random(in, (size_t)1 << log_height, random_size(5));
    matrix public_values = matrix_random(in, random_between(0, 3), 1);
    matrix alpha = matrix_random(in, 1, in->degree);
    note("2^%u of 2^%u x %zu", log_rows, log_height, values.columns);
    size_t nodes = 4 * random_size(log_height > 6 ? 15 - log_height : 9) - 3;
    weft_circuit circuit = random_circuit(in, nodes, values.columns, public_values.rows);

    weft_domain *domain = weft_domain_open(self->graph, in->field, log_height);
    weft_constraints constraints = {&circuit, .public_values = trial_elements(self, public_values)};
    constraints.alpha = trial_elements(self, alpha);
    weft_view given = trial_elements(self, values);
    weighted_circuit plain = {&circuit, public_values.words, number_at(alpha, 0)};
    expect_elements(
        self, "sums",
        shifted ? weft_quotient(self->graph, domain, constraints, given, log_rows)
                : weft_violations(self->graph, domain, constraints, given),
        plain_quotient(in, plain, values, (size_t)1 << log_rows, shifted ? in->generator : 1));
}

void try_quotient(trial *self)
{
    try_constraints(self, true);
}

void try_violations(trial *self)
{
    try_constraints(self, false);
}
