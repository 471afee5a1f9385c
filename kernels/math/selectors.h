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

#endif
