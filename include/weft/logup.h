/* Blocks for the LogUp argument, as Plonky3's p3-lookup defines it.
 *
 * A tuple e of w values on bus b has the denominator alpha + (b + 1) beta^W - sum of e[i]
 * beta^(w - 1 - i), where W is the width of the widest tuple of any table. A table's `sums` are
 * columns of the extension: first the total of all fractions on earlier rows, then each fraction.
 */
#ifndef WEFT_LOGUP_H
#define WEFT_LOGUP_H

#include "weft/quotient.h"

/* The constraints on the running total: at the first row, between rows, and at the last. */
#define WEFT_TOTAL_CONSTRAINTS 3

/* Its nodes are those of the constraints' circuit. */
typedef struct weft_lookups {
    const weft_fraction *fractions;
    size_t count;
    weft_view alpha;
    weft_view beta_powers; /* from 0 to W */
} weft_lookups;

/* Fills `sums` on the rows of the trace, and returns the total of all rows. */
WEFT_API weft_view weft_logup_sums(weft_graph *graph, weft_domain *domain, weft_view sums,
                                   weft_constraints constraints, weft_lookups lookups,
                                   weft_view trace);

typedef struct weft_logup_columns {
    weft_view extension, sums; /* of the trace and of the sums, on the quotient's rows */
    weft_view total;
} weft_logup_columns;

/* Adds to the result of weft_quotient the constraints that come last: one for each fraction, then
 * those on the running total. */
WEFT_API void weft_logup_quotient(weft_graph *graph, weft_domain *domain, weft_view quotient,
                                  weft_constraints constraints, weft_lookups lookups,
                                  weft_logup_columns columns, unsigned log_rows);

#endif
