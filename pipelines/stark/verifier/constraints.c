/* The constraints and the lookups at the out-of-domain point. */
#include <stdlib.h>

#include "pipelines/stark/verifier/verifier.h"

typedef struct opened_point {
    arithmetic in;
    const stark_shape *shape;
    const stark_challenges *drawn;
    const uint32_t *claims;
    element bus_step; /* beta to the width of the widest tuple */
    /* The rest is for one table. */
    const table_form *table;
    const matrix_shape *const *matrices;
    const uint32_t *public_values;
    element selectors[3];    /* in the order of their operations */
    element *values, *spare; /* of its nodes; and room for a period */
} opened_point;

static element square_repeatedly(const arithmetic *in, element x, unsigned times)
{
    while (times--) {
        x = element_multiply(in, x, x);
    }
    return x;
}

static element claim_of(const opened_point *at, const matrix_shape *matrix, unsigned point,
                        size_t column)
{
    return element_in(&at->in, at->claims, matrix->first_claim + point * matrix->columns + column);
}

/* A column of the extension is committed as its coefficients. */
static element wide_claim_of(const opened_point *at, const matrix_shape *matrix, unsigned point,
                             size_t column)
{
    element value = {{0}};
    for (size_t k = at->in.degree; k--;) {
        value = element_horner(&at->in, value, (element){{0, at->in.one}},
                               claim_of(at, matrix, point, column * at->in.degree + k));
    }
    return value;
}

/* Of m values, a polynomial in X^(n / m). FRI's fold by that power of zeta halves them. */
static element periodic_value(const opened_point *at, size_t column)
{
    const arithmetic *in = &at->in;
    weft_trace periods = at->table->contents->periodic;
    element *values = at->spare;
    for (size_t row = 0; row < periods.rows; row++) {
        values[row] = element_of(in, periods.values[column * periods.rows + row]);
    }
    unsigned log_period = log2_of(periods.rows);
    element point = square_repeatedly(in, at->drawn->zeta, at->table->log_rows - log_period);
    uint32_t step = weft_to_montgomery(
        in->field, weft_scalar_invert(in->field, weft_root_of_unity(in->field, log_period)));
    for (size_t half = periods.rows / 2; half; half /= 2) {
        element weight = point;
        for (size_t i = 0; i < half; i++, weight = element_scale(in, weight, step)) {
            values[i] =
                element_horner(in, weight, element_subtract(in, values[i], values[i + half]),
                               element_add(in, values[i], values[i + half]));
        }
        point = element_multiply(in, point, point);
        step = base_multiply(in, step, step);
    }
    return element_multiply(in, values[0],
                            element_of(in, weft_scalar_invert(in->field, (uint32_t)periods.rows)));
}

static element node_value(const opened_point *at, weft_node node)
{
    const element *values = at->values;
    switch (node.operation) {
    case WEFT_NODE_CONSTANT:
        return element_of(&at->in, node.left);
    case WEFT_NODE_PUBLIC:
        return element_of(&at->in,
                          at->public_values[at->table->contents->first_public + node.left]);
    case WEFT_NODE_COLUMN:
    case WEFT_NODE_NEXT:
        return claim_of(at, at->matrices[TREE_TRACE], node.operation == WEFT_NODE_NEXT, node.left);
    case WEFT_NODE_PREPROCESSED:
    case WEFT_NODE_NEXT_PREPROCESSED:
        return claim_of(at, at->matrices[TREE_PREPROCESSED],
                        node.operation == WEFT_NODE_NEXT_PREPROCESSED, node.left);
    case WEFT_NODE_PERIODIC:
        return periodic_value(at, node.left);
    case WEFT_NODE_ADD:
        return element_add(&at->in, values[node.left], values[node.right]);
    case WEFT_NODE_SUB:
        return element_subtract(&at->in, values[node.left], values[node.right]);
    case WEFT_NODE_MUL:
        return element_multiply(&at->in, values[node.left], values[node.right]);
    default:
        return at->selectors[node.operation - WEFT_NODE_IS_FIRST];
    }
}

/* Zero if `value` is the fraction. */
static element fraction_constraint(const opened_point *at, weft_fraction fraction, element value)
{
    const arithmetic *in = &at->in;
    element prefix =
        element_horner(in, at->bus_step, element_of(in, fraction.bus + 1), at->drawn->lookup_alpha);
    element top = {{0}};
    element bottom = element_of(in, 1);
    for (const weft_term *term = fraction.terms; term < fraction.terms + fraction.count; term++) {
        element tuple = {{0}};
        for (size_t i = 0; i < term->width; i++) {
            tuple = element_horner(in, tuple, at->drawn->lookup_beta, at->values[term->tuple[i]]);
        }
        element denominator = element_subtract(in, prefix, tuple);
        element count = at->values[term->count];
        if (fraction.exclusive) {
            element flag = at->values[term->flag];
            top = element_horner(in, flag, count, top);
            bottom = element_horner(in, flag, denominator, element_subtract(in, bottom, flag));
        } else {
            top = element_horner(in, top, denominator, element_multiply(in, count, bottom));
            bottom = element_multiply(in, bottom, denominator);
        }
    }
    return element_subtract(in, element_multiply(in, value, bottom), top);
}

static element fold_lookups(const opened_point *at, element folded, element total)
{
    const arithmetic *in = &at->in;
    const matrix_shape *sums = at->matrices[TREE_SUMS];
    element alpha = at->drawn->alpha;
    element before = wide_claim_of(at, sums, 0, 0);
    element after = before;
    for (size_t f = 0; f < at->table->fraction_count; f++) {
        element value = wide_claim_of(at, sums, 0, f + 1);
        folded = element_horner(in, folded, alpha,
                                fraction_constraint(at, at->table->fractions[f], value));
        after = element_add(in, after, value);
    }
    element step = element_subtract(in, wide_claim_of(at, sums, 1, 0), after);
    element end = element_subtract(in, total, after);
    folded = element_horner(in, folded, alpha, element_multiply(in, at->selectors[0], before));
    folded = element_horner(in, folded, alpha, element_multiply(in, at->selectors[2], step));
    return element_horner(in, folded, alpha, element_multiply(in, at->selectors[1], end));
}

/* Chunk i agrees with the quotient where X^n is y_i = g^n w^i, for w of the order q of their
 * number. So the quotient is their Lagrange interpolation in Y = X^n, with the weights (Y^q - g^nq)
 * y_i / (q g^nq (Y - y_i)). */
static element join_chunks(const opened_point *at, element zeta_n)
{
    const arithmetic *in = &at->in;
    unsigned log_chunks = at->table->log_chunks;
    size_t chunks = two_to(log_chunks);
    uint32_t y = weft_scalar_power(in->field, weft_field_describe(in->field)->generator,
                                   two_to(at->table->log_rows));
    uint32_t top = weft_scalar_power(in->field, y, chunks);
    uint32_t step = weft_root_of_unity(in->field, log_chunks);
    element sum = {{0}};
    for (size_t chunk = 0; chunk < chunks; chunk++, y = weft_scalar_multiply(in->field, y, step)) {
        element value = wide_claim_of(at, at->matrices[TREE_QUOTIENT] + chunk, 0, 0);
        element point = element_of(in, y);
        element weight = element_invert(in, element_subtract(in, zeta_n, point));
        sum = element_horner(in, value, element_scale(in, weight, point.c[0]), sum);
    }
    element vanishing =
        element_subtract(in, square_repeatedly(in, zeta_n, log_chunks), element_of(in, top));
    uint32_t norm =
        weft_scalar_invert(in->field, weft_scalar_multiply(in->field, top, (uint32_t)chunks));
    return element_multiply(in, element_multiply(in, sum, vanishing), element_of(in, norm));
}

static weft_status check_table(opened_point *at, element total, weft_error *error)
{
    const arithmetic *in = &at->in;
    element zeta = at->drawn->zeta;
    element zeta_n = square_repeatedly(in, zeta, at->table->log_rows);
    element vanishing = element_subtract(in, zeta_n, element_of(in, 1));
    if (element_is_zero(vanishing)) {
        return weft_fail(error, WEFT_REJECTED,
                         "the out-of-domain point lies in the trace's domain");
    }
    uint32_t last =
        weft_scalar_invert(in->field, weft_root_of_unity(in->field, at->table->log_rows));
    element from_first = element_subtract(in, zeta, element_of(in, 1));
    element from_last = element_subtract(in, zeta, element_of(in, last));
    at->selectors[0] = element_multiply(in, vanishing, element_invert(in, from_first));
    at->selectors[1] = element_multiply(in, vanishing, element_invert(in, from_last));
    at->selectors[2] = from_last;

    const weft_circuit *circuit = &at->table->contents->circuit;
    at->values =
        malloc((circuit->node_count + at->table->contents->periodic.rows + 1) * sizeof(element));
    if (!at->values) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the constraints' values");
    }
    at->spare = at->values + circuit->node_count;
    for (size_t i = 0; i < circuit->node_count; i++) {
        at->values[i] = node_value(at, circuit->nodes[i]);
    }
    element folded = {{0}};
    for (size_t i = 0; i < circuit->constraint_count; i++) {
        folded = element_horner(in, folded, at->drawn->alpha, at->values[circuit->constraints[i]]);
    }
    folded = at->table->fraction_count ? fold_lookups(at, folded, total) : folded;
    free(at->values);
    if (!element_equal(folded, element_multiply(in, join_chunks(at, zeta_n), vanishing))) {
        return weft_fail(error, WEFT_REJECTED,
                         "the constraints do not hold at the out-of-domain point");
    }
    return WEFT_OK;
}

weft_status weft_check_constraints(const stark_shape *shape, const stark_proof *proof,
                                   const uint32_t *public_values, const stark_challenges *drawn,
                                   weft_error *error)
{
    opened_point at = {arithmetic_of(shape->field, shape->degree), shape, drawn, proof->claims,
                       .public_values = public_values};
    at.bus_step = element_of(&at.in, 1);
    for (size_t i = weft_air_widest_tuple(shape->air); i--;) {
        at.bus_step = element_multiply(&at.in, at.bus_step, drawn->lookup_beta);
    }
    element balance = {{0}};
    weft_status status = WEFT_OK;
    for (size_t t = 0, totals = 0; t < shape->info->tables && !status; t++) {
        at.table = &shape->tables[t];
        at.matrices = shape->matrices[t].in;
        element total =
            at.table->fraction_count ? element_in(&at.in, proof->totals, totals++) : (element){{0}};
        balance = element_add(&at.in, balance, total);
        status = weft_table_blame(at.table->table, check_table(&at, total, error), error);
    }
    if (!status && !element_is_zero(balance)) {
        return weft_fail(error, WEFT_REJECTED, "the tables' lookup totals do not sum to zero");
    }
    return status;
}
