/* The Poseidon2 permutation with a state per lane. The width is a constant wherever it is inlined.
 */
#ifndef WEFT_KERNELS_MATH_POSEIDON2_H
#define WEFT_KERNELS_MATH_POSEIDON2_H

#include "kernels/arguments.h"
#include "kernels/math/field.h"

#define SBOX_GROUP 4

/* Adds its key to each of `count` elements and raises them to SBOX_DEGREE, a step at a time. */
INLINE void poseidon2_sboxes(vec *x, const uint32_t *keys, int count)
{
    split first[SBOX_GROUP];
    split square[SBOX_GROUP];
    UNROLL
    for (int i = 0; i < count; i++) {
        first[i] = split_of(x[i] + keys[i]);
        square[i] = split_multiply(first[i], first[i], MODULUS, MU);
    }
    UNROLL
    for (int i = 0; i < count; i++) {
        if (SBOX_DEGREE == 7) {
            first[i] = split_multiply(first[i], square[i], MODULUS, MU);
            square[i] = split_multiply(square[i], square[i], MODULUS, MU);
        }
    }
    UNROLL
    for (int i = 0; i < count; i++) {
        x[i] = field_raise(split_multiply_last(first[i], square[i], MODULUS, MU));
    }
}

/* The circulant matrix whose first row is 2, 3, 1, 1. */
INLINE void poseidon2_mix_four(vec *x)
{
    vec left = field_add(x[0], x[1]);
    vec right = field_add(x[2], x[3]);
    vec all = field_add(left, right);
    vec with_1 = field_add(all, x[1]);
    vec with_3 = field_add(all, x[3]);
    x[3] = field_add(with_3, field_add(x[0], x[0]));
    x[1] = field_add(with_1, field_add(x[2], x[2]));
    x[0] = field_add(with_1, left);
    x[2] = field_add(with_3, right);
}

/* A full round, or without keys its matrix alone. */
INLINE void poseidon2_full_round(vec *state, const uint32_t *keys, bool keyed, int width)
{
    vec sums[4];
    UNROLL
    for (int group = 0; group < width; group += 4) {
        if (keyed) {
            poseidon2_sboxes(state + group, keys + group, SBOX_GROUP);
        }
        poseidon2_mix_four(state + group);
        UNROLL
        for (int i = 0; i < 4; i++) {
            sums[i] = group ? field_add(sums[i], state[group + i]) : state[i];
        }
    }
    UNROLL
    for (int i = 0; i < width; i++) {
        state[i] = field_add(state[i], sums[i % 4]);
    }
}

/* sum + x times the diagonal's entry. */
INLINE vec poseidon2_diagonal(vec sum, vec x, int index, int width)
{
    const int multiples[] = {-2, 1, 2, 0, 3, 4, 0, -3, -4};
    const int shifts_16[] = {0, 0, 0, 1, 0, 0, -1, 0, 0, DIAGONAL_16};
    const int shifts_24[] = {0, 0, 0, 1, 0, 0, -1, 0, 0, DIAGONAL_24};
    int shift = width == 16 ? shifts_16[index % 16] : shifts_24[index];
    if (shift) {
        vec negated = field_raise(field_negated_shift(x, (unsigned)(shift < 0 ? -shift : shift)));
        return shift < 0 ? field_add(sum, negated) : field_subtract(sum, negated);
    }
    int multiple = multiples[index % 9];
    int size = multiple < 0 ? -multiple : multiple;
    vec scaled = size > 1 ? field_add(x, x) : x;
    if (size > 2) {
        scaled = field_add(scaled, size == 3 ? x : scaled);
    }
    return multiple < 0 ? field_subtract(sum, scaled) : field_add(sum, scaled);
}

INLINE void poseidon2_partial_round(vec *state, const uint32_t *key, int width)
{
    poseidon2_sboxes(state, key, 1);
    /* Four short chains, to which the slow first element is added last. */
    vec sums[4];
    UNROLL
    for (int i = 1; i < width; i++) {
        sums[i % 4] = i > 4 ? field_add(sums[i % 4], state[i]) : state[i];
    }
    vec rest = field_add(field_add(sums[1], sums[2]), field_add(sums[3], sums[0]));
    vec sum = field_add(rest, state[0]);
    state[0] = field_subtract(rest, state[0]);
    UNROLL
    for (int i = 1; i < width; i++) {
        state[i] = poseidon2_diagonal(sum, state[i], i, width);
    }
}

INLINE void poseidon2_permute_inline(vec *state, const poseidon2_keys *keys, int width)
{
    const int half = WEFT_POSEIDON2_FULL_ROUNDS / 2;
    const int partial_rounds = width == 16 ? PARTIAL_ROUNDS_16 : PARTIAL_ROUNDS_24;
    poseidon2_full_round(state, keys->full[0], false, width);
    ROLLED
    for (int round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        if (round == half) {
            ROLLED
            for (int i = 0; i < partial_rounds; i++) {
                poseidon2_partial_round(state, &keys->partial[i], width);
            }
        }
        poseidon2_full_round(state, keys->full[round], true, width);
    }
}

INLINE void poseidon2_permute_copy(vec *state, const poseidon2_keys *keys, int width)
{
    vec local[WEFT_POSEIDON2_MAX_WIDTH];
    UNROLL
    for (int i = 0; i < width; i++) {
        local[i] = state[i];
    }
    poseidon2_permute_inline(local, keys, width);
    UNROLL
    for (int i = 0; i < width; i++) {
        state[i] = local[i];
    }
}

SUBROUTINE void poseidon2_permute(vec *state, const poseidon2_keys *keys, unsigned width)
{
    if (width == 16) {
        poseidon2_permute_copy(state, keys, 16);
    } else {
        poseidon2_permute_copy(state, keys, 24);
    }
}

#endif
