/* Arithmetic on single public values modulo any 64-bit number, for planning: slow. */
#ifndef WEFT_KERNELS_MODULAR_H
#define WEFT_KERNELS_MODULAR_H

#include <stdbool.h>
#include <stdint.h>

uint64_t weft_modular_multiply(uint64_t a, uint64_t b, uint64_t modulus);
uint64_t weft_modular_power(uint64_t base, uint64_t exponent, uint64_t modulus);
uint64_t weft_modular_invert(uint64_t x, uint64_t prime);

bool weft_is_prime(uint64_t number);

/* The smallest generator from `least` on, for an odd prime below 2^63. */
uint64_t weft_primitive_root(uint64_t prime, uint64_t least);

#endif
