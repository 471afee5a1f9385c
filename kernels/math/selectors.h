/* The selectors of the first and the last row, which share one inversion. */
#ifndef WEFT_KERNELS_MATH_SELECTORS_H
#define WEFT_KERNELS_MATH_SELECTORS_H

#include "kernels/math/butterfly.h"

/* The point of a row of the tile, less the trace's last. */
INLINE vec selector_transition(const quotient_arguments *program, weft_tile table, size_t row)
{
    vec x = domain_points(table, row + program->odd_start, program->shift);
    return field_subtract(x, vec_all(program->last_point));
}

/* The point less 1. */
INLINE vec selector_from_first(const quotient_arguments *program, vec transition)
{
    return field_add(transition, field_subtract(vec_all(program->last_point), vec_all(ONE)));
}

/* Z / own, given 1 / (own * other); or `limit` where `own` is zero. */
INLINE vec selector_end(const quotient_arguments *program, vec inverse, vec own, vec other,
                        uint32_t limit)
{
    vec ratio = field_multiply(field_scale(inverse, program->vanishing), other);
    return vec_select(vec_min(own, vec_all(1)), ratio, vec_all(limit));
}

/* All that the program uses, with an inversion of their own. */
INLINE void selectors_of_row(vec *selectors, const quotient_arguments *program, weft_tile table,
                             size_t row)
{
    vec from_last = selectors[SELECTOR_TRANSITION] = selector_transition(program, table, row);
    if (program->uses_ends) {
        vec from_first = selector_from_first(program, from_last);
        vec inverse = field_invert(field_multiply(from_first, from_last));
        selectors[SELECTOR_FIRST] =
            selector_end(program, inverse, from_first, from_last, program->first_limit);
        selectors[SELECTOR_LAST] =
            selector_end(program, inverse, from_last, from_first, program->last_limit);
    }
}

#endif
