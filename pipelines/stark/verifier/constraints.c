/* The constraints at the out-of-domain point. */
#include <stdlib.h>

#include "pipelines/stark/verifier/verifier.h"

typedef struct opened_point {
    arithmetic in;
    const stark_shape *shape;
    const uint32_t *claims;
    const uint32_t *public_values;
    element selectors[3]; /* in the order of their operations */
} opened_point;

static element node_value(const opened_point *at, const element *values, weft_node node)
{
    switch (node.operation) {
    case WEFT_NODE_CONSTANT:
        return element_of(&at->in, node.left);
    case WEFT_NODE_PUBLIC:
        return element_of(&at->in, at->public_values[node.left]);
    case WEFT_NODE_COLUMN:
        return element_in(&at->in, at->claims, node.left);
    case WEFT_NODE_NEXT:
        return element_in(&at->in, at->claims, at->shape->info->columns + node.left);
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

static element square_repeatedly(const arithmetic *in, element x, unsigned times)
{
    while (times--) {
        x = element_multiply(in, x, x);
    }
    return x;
}

/* Chunk i agrees with the quotient where X^n is y_i = g^n w^i, for w of the order q of their
 * number. So the quotient is their Lagrange interpolation in Y = X^n, with the weights (Y^q - g^nq)
 * y_i / (q g^nq (Y - y_i)). */
static element join_chunks(const opened_point *at, element zeta_n)
{
    const arithmetic *in = &at->in;
    const stark_shape *shape = at->shape;
    size_t chunks = two_to(shape->log_chunks);
    uint32_t y = weft_scalar_power(in->field, weft_field_describe(in->field)->generator,
                                   two_to(shape->log_rows));
    uint32_t top = weft_scalar_power(in->field, y, chunks);
    uint32_t step = weft_root_of_unity(in->field, shape->log_chunks);
    element sum = {{0}};
    for (size_t chunk = 0; chunk < chunks; chunk++, y = weft_scalar_multiply(in->field, y, step)) {
        element value = {{0}};
        for (size_t k = in->degree; k--;) {
            size_t claim = shape->claims - (chunks - chunk) * in->degree + k;
            value = element_horner(in, value, (element){{0, in->one}},
                                   element_in(in, at->claims, claim));
        }
        element point = element_of(in, y);
        element weight = element_invert(in, element_subtract(in, zeta_n, point));
        sum = element_horner(in, value, element_scale(in, weight, point.c[0]), sum);
    }
    element vanishing =
        element_subtract(in, square_repeatedly(in, zeta_n, shape->log_chunks), element_of(in, top));
    uint32_t norm =
        weft_scalar_invert(in->field, weft_scalar_multiply(in->field, top, (uint32_t)chunks));
    return element_multiply(in, element_multiply(in, sum, vanishing), element_of(in, norm));
}

weft_status weft_check_constraints(const stark_shape *shape, const uint32_t *claims,
                                   const uint32_t *public_values, element alpha, element zeta,
                                   weft_error *error)
{
    opened_point at = {arithmetic_of(shape->field, shape->degree), shape, claims,
                       .public_values = public_values};
    const arithmetic *in = &at.in;
    element zeta_n = square_repeatedly(in, zeta, shape->log_rows);
    element vanishing = element_subtract(in, zeta_n, element_of(in, 1));
    if (element_is_zero(vanishing)) {
        return weft_fail(error, WEFT_REJECTED,
                         "the out-of-domain point lies in the trace's domain");
    }
    uint32_t last = weft_scalar_invert(in->field, weft_root_of_unity(in->field, shape->log_rows));
    element from_first = element_subtract(in, zeta, element_of(in, 1));
    element from_last = element_subtract(in, zeta, element_of(in, last));
    at.selectors[0] = element_multiply(in, vanishing, element_invert(in, from_first));
    at.selectors[1] = element_multiply(in, vanishing, element_invert(in, from_last));
    at.selectors[2] = from_last;

    const weft_circuit *circuit = weft_air_circuit(shape->air);
    element *values = malloc((circuit->node_count + 1) * sizeof *values);
    if (!values) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the constraints' values");
    }
    for (size_t i = 0; i < circuit->node_count; i++) {
        values[i] = node_value(&at, values, circuit->nodes[i]);
    }
    element folded = {{0}};
    for (size_t i = 0; i < circuit->constraint_count; i++) {
        folded = element_horner(in, folded, alpha, values[circuit->constraints[i]]);
    }
    free(values);
    if (!element_equal(folded, element_multiply(in, join_chunks(&at, zeta_n), vanishing))) {
        return weft_fail(error, WEFT_REJECTED,
                         "the constraints do not hold at the out-of-domain point");
    }
    return WEFT_OK;
}
