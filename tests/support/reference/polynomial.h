/* Polynomials, one to a column: coefficients in natural order, and values in bit-reversed order. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_POLYNOMIAL_H
#define WEFT_TESTS_SUPPORT_REFERENCE_POLYNOMIAL_H

#include "tests/support/reference/matrix.h"

/* The root of unity that belongs to a row of values. */
uint32_t row_point(const ring *in, size_t row);

/* By Horner's rule. */
number value_at(const ring *in, matrix coefficients, size_t column, number x);

/* At `shift` times the points of this many rows. */
matrix evaluated(const ring *in, matrix coefficients, size_t rows, uint32_t shift);
matrix interpolated(const ring *in, matrix values, uint32_t shift);

/* FRI's fold, of the coefficients of one polynomial over the extension. */
matrix folded(const ring *in, matrix coefficients, number beta, unsigned log_arity);

#endif
