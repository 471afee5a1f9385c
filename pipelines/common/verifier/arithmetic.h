/* Single elements of a field and its extension, as Montgomery forms. */
#ifndef WEFT_PIPELINES_COMMON_VERIFIER_ARITHMETIC_H
#define WEFT_PIPELINES_COMMON_VERIFIER_ARITHMETIC_H

#include <string.h>

#include "kernels/kernels.h"
#include "kernels/scalar.h"

/* Coefficients past the degree are zero. */
typedef struct element {
    uint32_t c[WEFT_MAX_EXTENSION];
} element;

typedef struct arithmetic {
    weft_field field;
    uint32_t modulus, one;
    unsigned degree;
    const cpu_variant *scalar, *vector;
} arithmetic;

static inline arithmetic arithmetic_of(weft_field field, unsigned degree)
{
    return (arithmetic){field,
                        weft_field_describe(field)->modulus,
                        weft_to_montgomery(field, 1),
                        degree,
                        weft_cpu_variant((kernel_target){field, WEFT_ISA_PORTABLE}),
                        weft_cpu_variant((kernel_target){field, WEFT_ISA_BEST})};
}

static inline uint32_t base_lower(const arithmetic *in, uint32_t x)
{
    return x >= in->modulus ? x - in->modulus : x;
}

/* p - 2 is -1/p mod 2^32. */
static inline uint32_t base_multiply(const arithmetic *in, uint32_t a, uint32_t b)
{
    uint64_t product = (uint64_t)a * b;
    uint32_t quotient = (uint32_t)product * (in->modulus - 2);
    return base_lower(in, (uint32_t)((product + (uint64_t)quotient * in->modulus) >> 32));
}

static inline element element_of(const arithmetic *in, uint32_t canonical)
{
    return (element){{weft_to_montgomery(in->field, canonical)}};
}

/* Number `index` of an array that has coefficient after coefficient. */
static inline element element_in(const arithmetic *in, const uint32_t *words, size_t index)
{
    const uint32_t *own = words + index * in->degree;
    return (element){{own[0], own[1], own[2], own[3], in->degree > 4 ? own[4] : 0}};
}

static inline element element_at(weft_tile tile, size_t row)
{
    element x = {{0}};
    for (size_t k = 0; k < tile.columns; k++) {
        x.c[k] = tile.words[k * tile.stride + row];
    }
    return x;
}

static inline void element_put(weft_tile tile, size_t row, element x)
{
    for (size_t k = 0; k < tile.columns; k++) {
        tile.words[k * tile.stride + row] = x.c[k];
    }
}

static inline bool element_equal(element a, element b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}
static inline bool element_is_zero(element x)
{
    return element_equal(x, (element){{0}});
}

static inline element element_add(const arithmetic *in, element a, element b)
{
    for (int k = 0; k < WEFT_MAX_EXTENSION; k++) {
        a.c[k] = base_lower(in, a.c[k] + b.c[k]);
    }
    return a;
}

static inline element element_subtract(const arithmetic *in, element a, element b)
{
    for (int k = 0; k < WEFT_MAX_EXTENSION; k++) {
        a.c[k] = base_lower(in, a.c[k] + in->modulus - b.c[k]);
    }
    return a;
}

static inline element element_scale(const arithmetic *in, element a, uint32_t base)
{
    for (unsigned k = 0; k < in->degree; k++) {
        a.c[k] = base_multiply(in, a.c[k], base);
    }
    return a;
}

static inline element element_multiply(const arithmetic *in, element a, element b)
{
    element product = {{0}};
    in->scalar->multiply(product.c, a.c, b.c, in->degree);
    return product;
}

/* a * b + c */
static inline element element_horner(const arithmetic *in, element a, element b, element c)
{
    return element_add(in, element_multiply(in, a, b), c);
}

/* Zero stays zero. */
static inline void tile_invert(const arithmetic *in, weft_tile inverses, weft_tile elements)
{
    in->vector->kernels.invert(
        &(weft_task){.tiles = (weft_tile[]){elements, inverses}, .tile_count = 2});
}

static inline element element_invert(const arithmetic *in, element x)
{
    element inverse = {{0}};
    tile_invert(in, (weft_tile){inverse.c, 1, 1, in->degree}, (weft_tile){x.c, 1, 1, in->degree});
    return inverse;
}

#endif
