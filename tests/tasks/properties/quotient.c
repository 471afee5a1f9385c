/* The blocks of weft/quotient.h and weft/logup.h, on random circuits. */
#include "tests/support/reference/constraints.h"
#include "tests/tasks/properties/properties.h"
#include "weft/fri.h"
#include "weft/logup.h"

/* Mostly a recent node, so that expressions grow deep. */
static uint32_t earlier_node(size_t count)
{
    return random_between(count > 4 && !random_one_in(3) ? count - 4 : 0, count - 1);
}

/* `limits` has the number of each kind of leaf. */
static weft_node random_node(const ring *in, size_t index, const size_t *limits)
{
    weft_node node = {.operation = index && !random_one_in(3)
                                       ? random_between(WEFT_NODE_ADD, WEFT_NODE_MUL)
                                   : random_one_in(6)
                                       ? random_between(WEFT_NODE_IS_FIRST, WEFT_NODE_IS_TRANSITION)
                                       : random_between(WEFT_NODE_CONSTANT, WEFT_NODE_PERIODIC)};
    if (node.operation >= WEFT_NODE_ADD) {
        node.left = earlier_node(index);
        node.right = earlier_node(index);
    } else if (node.operation < WEFT_NODE_IS_FIRST && limits[node.operation]) {
        node.left = random_between(0, limits[node.operation] - 1);
    } else if (node.operation < WEFT_NODE_IS_FIRST) {
        node = (weft_node){WEFT_NODE_CONSTANT, .left = *matrix_random(in, 1, 1).words};
    }
    return node;
}

/* Some nodes serve no constraint, and some constraints are leaves or repeat. */
static weft_circuit random_circuit(const ring *in, size_t count, const size_t *limits)
{
    weft_node *nodes = keep(count, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = random_node(in, i, limits);
    }
    size_t constraint_count = random_between(0, count / 3 + 2);
    uint32_t *constraints = keep(constraint_count, sizeof *constraints);
    for (size_t i = 0; i < constraint_count; i++) {
        constraints[i] = random_between(0, count - 1);
    }
    note("%zu nodes, %zu constraints", count, constraint_count);
    return (weft_circuit){in->field, nodes, count, constraints, constraint_count};
}

/* The same constraints and values, for the blocks and for the reference. */
typedef struct constraint_case {
    unsigned log_rows;
    weft_domain *domain;
    weft_constraints constraints;
    weighted_circuit plain;
    weft_view given;
    matrix values;
} constraint_case;

static constraint_case random_case(trial *self, unsigned most_log_rows, bool shifted)
{
    const ring *in = &self->in;
    unsigned log_rows = random_between(0, most_log_rows);
    size_t rows = (size_t)(shifted ? random_between(1, log_rows > 9 ? 2 : 8) : 1) << log_rows;
    constraint_case made = {log_rows, weft_domain_open(self->graph, in->field, log_rows + 3),
                            .values = matrix_random(in, rows, random_size(5))};
    matrix public_values = matrix_random(in, random_between(0, 3), 1);
    matrix alpha = matrix_random(in, 1, in->degree);
    matrix fixed = matrix_random(in, rows, random_between(0, 3));
    matrix periodic = matrix_random(in, rows, random_between(0, 2));
    note("2^%u of %zu x %zu", log_rows, rows, made.values.columns);
    const size_t limits[] = {0,
                             public_values.rows,
                             made.values.columns,
                             made.values.columns,
                             fixed.columns,
                             fixed.columns,
                             periodic.columns};
    weft_circuit *circuit = keep(1, sizeof *circuit);
    unsigned log_height = 63 - (unsigned)__builtin_clzll(rows);
    *circuit =
        random_circuit(in, 4 * random_size(log_height > 6 ? 15 - log_height : 9) - 3, limits);
    made.constraints.circuit = circuit;
    made.constraints.public_values = trial_elements(self, public_values);
    made.constraints.alpha = trial_elements(self, alpha);
    made.constraints.preprocessed = trial_elements(self, fixed);
    made.constraints.periodic = trial_elements(self, periodic);
    made.given = trial_elements(self, made.values);
    made.plain = (weighted_circuit){circuit, public_values.words, number_at(alpha, 0), fixed,
                                    .periodic = periodic};
    return made;
}

static matrix expected_quotient(const trial *self, const constraint_case *made, uint32_t shift)
{
    return plain_quotient(&self->in, made->plain, made->values, (size_t)1 << made->log_rows, shift);
}

void try_quotient(trial *self)
{
    constraint_case made = random_case(self, 13, true);
    expect_elements(
        self, "sums",
        weft_quotient(self->graph, made.domain, made.constraints, made.given, made.log_rows),
        expected_quotient(self, &made, self->in.generator));
}

void try_violations(trial *self)
{
    constraint_case made = random_case(self, 13, false);
    expect_elements(self, "sums",
                    weft_violations(self->graph, made.domain, made.constraints, made.given),
                    expected_quotient(self, &made, 1));
}

static weft_term random_term(size_t nodes, size_t width)
{
    uint32_t *tuple = keep(width, sizeof *tuple);
    for (size_t i = 0; i < width; i++) {
        tuple[i] = random_between(0, nodes - 1);
    }
    weft_term term = {tuple, width, .count = random_between(0, nodes - 1)};
    term.flag = random_between(0, nodes - 1);
    return term;
}

static weft_lookups add_lookups(trial *self, constraint_case *made)
{
    const ring *in = &self->in;
    size_t count = random_between(1, made->log_rows > 9 ? 2 : 4);
    size_t widest = random_between(1, 5);
    weft_fraction *fractions = keep(count, sizeof *fractions);
    for (size_t f = 0; f < count; f++) {
        size_t terms = random_between(1, 3);
        weft_term *own = keep(terms, sizeof *own);
        for (size_t t = 0; t < terms; t++) {
            own[t] = random_term(made->plain.circuit->node_count, random_between(0, widest));
        }
        fractions[f] = (weft_fraction){own, terms, .bus = random_between(0, 9)};
        fractions[f].exclusive = random_one_in(3);
    }
    note("%zu fractions", count);
    matrix alpha = matrix_uniform(in, 1, in->degree);
    matrix beta = matrix_random(in, 1, in->degree);
    made->plain.lookups =
        (plain_lookups){fractions, count, widest, number_at(alpha, 0), .beta = number_at(beta, 0)};
    weft_view powers = weft_powers(self->graph, in->field, trial_elements(self, beta), widest + 1);
    return (weft_lookups){fractions, count, trial_elements(self, alpha), powers};
}

void try_logup_sums(trial *self)
{
    constraint_case made = random_case(self, 13, false);
    weft_lookups lookups = add_lookups(self, &made);
    number sum;
    matrix sums = plain_sums(&sum, &self->in, made.plain, made.values);
    weft_view found = weft_buffer(self->graph, "sums", sums.rows, sums.columns);
    matrix total = matrix_zero(1, self->in.degree);
    number_put(total, 0, sum);
    expect_elements(
        self, "total",
        weft_logup_sums(self->graph, made.domain, found, made.constraints, lookups, made.given),
        total);
    expect_elements(self, "sums", found, sums);
}

void try_logup_quotient(trial *self)
{
    const ring *in = &self->in;
    constraint_case made = random_case(self, 12, true);
    weft_lookups lookups = add_lookups(self, &made);
    matrix total = matrix_random(in, 1, in->degree);
    made.plain.lookups.total = number_at(total, 0);
    made.plain.lookups.sums = matrix_random(in, made.values.rows, (lookups.count + 1) * in->degree);
    made.constraints.later = lookups.count + WEFT_TOTAL_CONSTRAINTS;
    weft_logup_columns columns = {made.given, .total = trial_elements(self, total)};
    columns.sums = trial_elements(self, made.plain.lookups.sums);
    weft_view quotient =
        weft_quotient(self->graph, made.domain, made.constraints, made.given, made.log_rows);
    weft_logup_quotient(self->graph, made.domain, quotient, made.constraints, lookups, columns,
                        made.log_rows);
    expect_elements(self, "quotient", quotient, expected_quotient(self, &made, in->generator));
}
