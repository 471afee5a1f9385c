#include "tests/support/reference/constraints.h"

#include "tests/support/check.h"
#include "tests/support/reference/polynomial.h"

typedef struct place {
    const ring *in;
    const weighted_circuit *of;
    matrix values;
    size_t row, next;
    uint32_t *nodes;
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
        return at->of->public_values[node.left];
    case WEFT_NODE_COLUMN:
        return *cell(at->values, at->row, node.left);
    case WEFT_NODE_NEXT:
        return *cell(at->values, at->next, node.left);
    case WEFT_NODE_PREPROCESSED:
        return *cell(at->of->preprocessed, at->row, node.left);
    case WEFT_NODE_NEXT_PREPROCESSED:
        return *cell(at->of->preprocessed, at->next, node.left);
    case WEFT_NODE_PERIODIC:
        return *cell(at->of->periodic, at->row, node.left);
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

static place place_in(const ring *in, const weighted_circuit *of, matrix values, size_t trace_rows)
{
    return (place){in,
                   of,
                   values,
                   .nodes = keep(of->circuit->node_count, sizeof(uint32_t)),
                   .last = mod_invert(in, mod_root(in, trace_rows)),
                   .n = trace_rows};
}

static void move_to(place *at, size_t row, uint32_t shift)
{
    size_t own = row % at->n;
    at->row = row;
    at->next = row - own + reversed_row((reversed_row(own, at->n) + 1) % at->n, at->n);
    at->x = mod_multiply(at->in, shift, row_point(at->in, row));
    for (size_t i = 0; i < at->of->circuit->node_count; i++) {
        at->nodes[i] = node_value(at, at->nodes, at->of->circuit->nodes[i]);
    }
}

static number denominator_of(const place *at, uint32_t bus, weft_term term)
{
    const plain_lookups *lookups = &at->of->lookups;
    number prefix = number_of(bus + 1);
    for (size_t i = 0; i < lookups->widest; i++) {
        prefix = number_multiply(at->in, prefix, lookups->beta);
    }
    number tuple = {{0}};
    for (size_t i = 0; i < term.width; i++) {
        tuple = number_horner(at->in, tuple, lookups->beta, number_of(at->nodes[term.tuple[i]]));
    }
    return number_subtract(at->in, number_add(at->in, lookups->alpha, prefix), tuple);
}

/* Returns the numerator. */
static number fraction_at(number *bottom, const place *at, weft_fraction fraction)
{
    const ring *in = at->in;
    number top = {{0}};
    *bottom = number_of(1);
    for (size_t t = 0; t < fraction.count; t++) {
        weft_term term = fraction.terms[t];
        number own = denominator_of(at, fraction.bus, term);
        number count = number_of(at->nodes[term.count]);
        if (fraction.exclusive) {
            number flag = number_of(at->nodes[term.flag]);
            top = number_horner(in, flag, count, top);
            *bottom = number_subtract(in, number_horner(in, flag, own, *bottom), flag);
        } else {
            top = number_horner(in, top, own, number_multiply(in, count, *bottom));
            *bottom = number_multiply(in, *bottom, own);
        }
    }
    return top;
}

static matrix sum_column(const ring *in, matrix sums, size_t row, size_t index)
{
    return (matrix){cell(sums, row, index * in->degree), 1, in->degree};
}

static number fold_lookups(const place *at, number sum)
{
    const ring *in = at->in;
    const plain_lookups *lookups = &at->of->lookups;
    number before = number_at(sum_column(in, lookups->sums, at->row, 0), 0);
    number after = before;
    for (size_t f = 0; f < lookups->count; f++) {
        number bottom;
        number top = fraction_at(&bottom, at, lookups->fractions[f]);
        number value = number_at(sum_column(in, lookups->sums, at->row, f + 1), 0);
        sum = number_horner(in, sum, at->of->alpha,
                            number_subtract(in, number_multiply(in, value, bottom), top));
        after = number_add(in, after, value);
    }
    number next = number_at(sum_column(in, lookups->sums, at->next, 0), 0);
    const number gaps[] = {before, number_subtract(in, next, after),
                           number_subtract(in, lookups->total, after)};
    const uint32_t selectors[] = {selector(at, 1), mod_subtract(in, at->x, at->last),
                                  selector(at, at->last)};
    for (size_t i = 0; i < 3; i++) {
        sum = number_horner(in, sum, at->of->alpha,
                            number_multiply(in, gaps[i], number_of(selectors[i])));
    }
    return sum;
}

matrix plain_quotient(const ring *in, weighted_circuit of, matrix values, size_t trace_rows,
                      uint32_t shift)
{
    matrix result = matrix_zero(values.rows, in->degree);
    place at = place_in(in, &of, values, trace_rows);
    for (size_t row = 0; row < values.rows; row++) {
        move_to(&at, row, shift);
        number sum = {{0}};
        for (size_t i = 0; i < of.circuit->constraint_count; i++) {
            sum = number_horner(in, sum, of.alpha, number_of(at.nodes[of.circuit->constraints[i]]));
        }
        sum = of.lookups.count ? fold_lookups(&at, sum) : sum;
        uint32_t vanishing = mod_subtract(in, mod_power(in, at.x, trace_rows), 1);
        number_put(result, row,
                   number_multiply(in, sum, number_of(vanishing ? mod_invert(in, vanishing) : 1)));
    }
    return result;
}

/* One inversion serves all, since the reference's is slow. None may be zero. */
static void invert_all(const ring *in, number *numbers, size_t count)
{
    number *products = keep(count + 1, sizeof *products);
    products[0] = number_of(1);
    for (size_t i = 0; i < count; i++) {
        products[i + 1] = number_multiply(in, products[i], numbers[i]);
    }
    number inverse = number_invert(in, products[count]);
    while (count--) {
        number own = numbers[count];
        numbers[count] = number_multiply(in, inverse, products[count]);
        inverse = number_multiply(in, inverse, own);
    }
}

matrix plain_sums(number *total, const ring *in, weighted_circuit of, matrix trace)
{
    size_t count = of.lookups.count;
    number *tops = keep(trace.rows * count, sizeof *tops);
    number *bottoms = keep(trace.rows * count, sizeof *bottoms);
    place at = place_in(in, &of, trace, trace.rows);
    for (size_t row = 0; row < trace.rows; row++) {
        move_to(&at, row, 1);
        for (size_t f = 0; f < count; f++) {
            tops[row * count + f] =
                fraction_at(&bottoms[row * count + f], &at, of.lookups.fractions[f]);
        }
    }
    invert_all(in, bottoms, trace.rows * count);
    matrix sums = matrix_zero(trace.rows, (count + 1) * in->degree);
    *total = number_of(0);
    for (size_t step = 0; step < trace.rows; step++) {
        size_t row = reversed_row(step, trace.rows);
        number_put(sum_column(in, sums, row, 0), 0, *total);
        for (size_t f = 0; f < count; f++) {
            number value = number_multiply(in, tops[row * count + f], bottoms[row * count + f]);
            number_put(sum_column(in, sums, row, f + 1), 0, value);
            *total = number_add(in, *total, value);
        }
    }
    return sums;
}
