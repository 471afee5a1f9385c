/* The views and the programs of the LogUp kernels. Their arguments are a quotient_arguments.
 *
 *     program     = {fraction}
 *     fraction    = terms exclusive {denominator count [flag]}
 *     denominator = length {power sum}       alpha less each sum times that power of beta
 *     count, flag = sum
 *     sum         = length constant {operand factor}
 *
 * An operand is a column's number times LOGUP_SOURCES, plus its matrix's. */
#ifndef WEFT_KERNELS_LOGUP_H
#define WEFT_KERNELS_LOGUP_H

#include "kernels/arguments.h"

enum { SOURCE_TRACE, SOURCE_PREPROCESSED, SOURCE_PERIODIC, SOURCE_DERIVED, LOGUP_SOURCES };

/* fractions: writes the sums, with each row's own total in the place of the running one.
 * logup: adds the constraints on a tile of one coset to the quotient.
 * scan: views are those totals, which become the running ones, and the total of all rows. */
enum {
    LOGUP_SUMS,
    LOGUP_PROGRAM,
    LOGUP_ALPHA,
    LOGUP_BETA_POWERS,
    LOGUP_MATRICES, /* [each of the sources] */
    FRACTION_VIEWS = LOGUP_MATRICES + LOGUP_SOURCES,
    LOGUP_NEXT = FRACTION_VIEWS, /* the running total on the tile of the next rows */
    LOGUP_TOTAL,
    LOGUP_WEIGHT, /* the challenge that combines the constraints */
    LOGUP_TABLE,  /* the forward one, from the tile's first row on */
    LOGUP_QUOTIENT,
    LOGUP_VIEWS
};

#endif
