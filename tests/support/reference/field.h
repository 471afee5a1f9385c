/* The fields by their definitions: canonical values and the % operator. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_FIELD_H
#define WEFT_TESTS_SUPPORT_REFERENCE_FIELD_H

#include "weft/field.h"

/* A prime field with one of its extensions, or with none if the degree is 1. */
typedef struct ring {
    weft_field field;
    unsigned degree, two_adicity;
    uint32_t modulus, generator;
    uint32_t from_montgomery; /* 1 / 2^32 */
} ring;

/* An element of the extension. Coefficients past the degree are zero. */
typedef struct number {
    uint32_t c[WEFT_MAX_EXTENSION];
} number;

ring ring_of(weft_field field, unsigned degree);

uint32_t mod_add(const ring *in, uint32_t a, uint32_t b);
uint32_t mod_subtract(const ring *in, uint32_t a, uint32_t b);
uint32_t mod_multiply(const ring *in, uint32_t a, uint32_t b);
uint32_t mod_power(const ring *in, uint32_t base, uint64_t exponent);
uint32_t mod_invert(const ring *in, uint32_t x);
uint32_t mod_root(const ring *in, size_t order);
uint32_t montgomery_of(const ring *in, uint32_t canonical);
uint32_t canonical_of(const ring *in, uint32_t montgomery);

number number_of(uint32_t base);
number number_add(const ring *in, number a, number b);
number number_subtract(const ring *in, number a, number b);
number number_multiply(const ring *in, number a, number b);

/* a * b + c */
number number_horner(const ring *in, number a, number b, number c);

/* Zero stays zero. */
number number_invert(const ring *in, number x);

#endif
