/* Challenges and multilinear polynomials, on the host. */
#ifndef WEFT_PIPELINES_COMMON_VERIFIER_MULTILINEAR_H
#define WEFT_PIPELINES_COMMON_VERIFIER_MULTILINEAR_H

#include "pipelines/common/verifier/arithmetic.h"
#include "weft/transcript.h"

static inline element element_sample(const arithmetic *in, weft_transcript *transcript)
{
    element challenge = {{0}};
    for (unsigned k = 0; k < in->degree; k++) {
        challenge.c[k] = weft_transcript_sample(transcript);
    }
    return challenge;
}

/* The line through `low` at 0 and `high` at 1. */
static inline element element_between(const arithmetic *in, element low, element high, element at)
{
    return element_horner(in, element_subtract(in, high, low), at, low);
}

/* Fills in eq(point, x) for each of the 2^variables x. The first variable is the top bit. */
static inline void eq_table(const arithmetic *in, element *table, const element *point,
                            unsigned variables)
{
    table[0] = (element){{in->one}};
    for (size_t size = 1; variables--; size *= 2) {
        for (size_t i = 0; i < size; i++) {
            table[size + i] = element_multiply(in, table[i], point[variables]);
            table[i] = element_subtract(in, table[i], table[size + i]);
        }
    }
}

/* The sum of weights times words of the base field. Sums of the products' halves cannot overflow.
 */
static inline element weigh_words(const arithmetic *in, const element *weights,
                                  const uint32_t *words, size_t count)
{
    element sum = {{0}};
    for (unsigned k = 0; k < in->degree; k++) {
        uint64_t low = 0;
        uint64_t high = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t product = (uint64_t)weights[i].c[k] * words[i];
            low += (uint32_t)product;
            high += product >> 32;
        }
        sum.c[k] = base_lower(in, (uint32_t)((high + (low >> 32)) % in->modulus) +
                                      base_multiply(in, (uint32_t)low, 1));
    }
    return sum;
}

/* The same for elements of the extension. */
static inline element weigh_elements(const arithmetic *in, const element *weights,
                                     const uint32_t *words, size_t count)
{
    element sum = {{0}};
    for (size_t i = 0; i < count; i++) {
        sum = element_horner(in, weights[i], element_in(in, words, i), sum);
    }
    return sum;
}

#endif
