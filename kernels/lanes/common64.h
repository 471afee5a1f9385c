/* What every "lanes64.h" provides, beside its "lanes.h". In memory a 64-bit word is two 32-bit
 * ones, low first, at any alignment of those.
 *
 *   vec64    LANES64 64-bit words, with C's operators
 *
 *   vec64_all(word), VEC64_ROTATE_RIGHT
 *   vec64_load, vec64_store
 *   vec64_multiply(a, b)            the products of the low halves
 *   vec64_below(a, b)               all ones where a < b, else zero
 *   vec64_lower(x, m)               x - m where x >= m, for m <= 2^63 and x < m + 2^63
 *   vec64_xor3(a, b, c), vec64_xor_and_not(a, b, c)   the latter is a ^ (~b & c)
 *   vec64_transpose(rows)           of LANES64 vectors, in place
 *
 * With LANES_HAVE_IFMA also vec64_add_low52(sum, a, b) and vec64_add_high52, which add one half of
 * the 104-bit product of the low 52 bits. */
#ifndef WEFT_KERNELS_LANES_COMMON64_H
#define WEFT_KERNELS_LANES_COMMON64_H

#include "lanes.h"

#endif
