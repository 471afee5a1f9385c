/* Blocks for FRI and for the opening argument before it.
 *
 * A column of elements of the extension of degree d is a view of d columns, and a challenge is one
 * row of it. Values are ordered as in weft/ntt.h. */
#ifndef WEFT_FRI_H
#define WEFT_FRI_H

#include "weft/ntt.h"

#define WEFT_MAX_POINTS 2
#define WEFT_MAX_LOG_FOLD 8

/* Inverts each row, of 1, 4 or 5 columns and any height. Zero stays zero. */
WEFT_API weft_view weft_invert(weft_graph *graph, weft_field field, weft_view elements);

/* The powers 0 to count - 1 of a challenge. */
WEFT_API weft_view weft_powers(weft_graph *graph, weft_field field, weft_view base, size_t count);

/* Folds p(X) = even(X^2) + X odd(X^2) into even + beta odd, then again with beta^2, and so on,
 * log_arity times. */
WEFT_API weft_view weft_fold(weft_graph *graph, weft_domain *domain, weft_view values,
                             weft_view beta, unsigned log_arity);

/* Adds beta^(2^log_arity) times `values` to the result of a fold: how FRI takes in a shorter
 * codeword. */
WEFT_API void weft_roll_in(weft_graph *graph, weft_field field, weft_view folded, weft_view values,
                           weft_view beta, unsigned log_arity);

/* Polynomials of degree below n, by their n values at the field's generator times the subgroup:
 * the first coset of a committed extension. */
typedef struct weft_opened_matrix {
    weft_view values;
    unsigned points; /* 1 opens them at zeta; 2 also at the next row's point */
} weft_opened_matrix;

typedef struct weft_opening weft_opening;

/* Evaluates matrices of one height outside their domain. The next row's point is zeta times the
 * subgroup's generator, squared `log_step` times. */
WEFT_API const weft_opening *weft_open(weft_graph *graph, weft_domain *domain,
                                       const weft_opened_matrix *matrices, size_t count,
                                       weft_view zeta, unsigned log_step);

/* A row for each claim: matrix by matrix, then point by point, then column by column. */
WEFT_API weft_view weft_opening_claims(const weft_opening *opening);

/* What FRI then tests: the sum over the claims k of alpha^k (y - p(x)) / (z - x), extended. */
WEFT_API weft_view weft_opening_reduce(weft_graph *graph, const weft_opening *opening,
                                       weft_view alpha, unsigned log_blowup);

#endif
