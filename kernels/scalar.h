/* Arithmetic on single canonical values, for planning: slow, and for any field. */
#ifndef WEFT_KERNELS_SCALAR_H
#define WEFT_KERNELS_SCALAR_H

#include "kernels/arguments.h"

uint32_t weft_scalar_multiply(weft_field field, uint32_t a, uint32_t b);
uint32_t weft_scalar_power(weft_field field, uint32_t base, uint64_t exponent);
uint32_t weft_scalar_invert(weft_field field, uint32_t x);

/* The point of a row of any bit-reversed domain. */
uint32_t weft_scalar_point(weft_field field, size_t row);

/* Checks the arguments and converts the constants. Returns what is wrong, or NULL. */
const char *weft_hasher_prepare(struct weft_hasher *hasher, kernel_target target, weft_hash hash,
                                weft_round_constants constants);

#endif
