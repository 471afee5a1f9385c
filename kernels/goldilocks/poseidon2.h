/* Boojum's Poseidon2 and its sponge, with a state in each lane of STATES packs. Values are any
 * 64 bits, and only digests are canonical. */
#ifndef WEFT_KERNELS_GOLDILOCKS_POSEIDON2_H
#define WEFT_KERNELS_GOLDILOCKS_POSEIDON2_H

#include "kernels/elements/elements.h"
#include "kernels/goldilocks/keys.h"

#define SPONGE_RATE 8
#define DIGEST_ELEMENTS ELEMENTS(WEFT_DIGEST_WORDS)

/* A partial round is one long chain, which a second state overlaps with. */
#define STATES (PACK > 1 ? 2 : 1)

typedef struct sponge {
    pack x[STATES][SPONGE_WIDTH];
} sponge;

#define EACH_STATE(s)                                                                              \
    UNROLL                                                                                         \
    for (int s = 0; s < STATES; s++)

/* Seventh powers, a step at a time. */
INLINE void goldilocks_sboxes(pack *x, int count)
{
    pack powers[4];
    EACH_OF(i) {
        powers[i] = goldilocks_reduce(vec64_square(x[i]));
    }
    goldilocks_products(x, powers, count);
    EACH_OF(i) {
        powers[i] = goldilocks_reduce(vec64_square(powers[i]));
    }
    goldilocks_products(x, powers, count);
}

/* The matrix with the rows 5 7 1 3, 4 6 1 1, 1 3 5 7 and 1 1 4 6, over the integers. */
INLINE void mix_four(pack *x)
{
    pack left = x[0] + x[1];
    pack right = x[2] + x[3];
    pack with_1 = x[1] + x[1] + right;
    pack with_3 = x[3] + x[3] + left;
    x[1] = (left << 2) + with_1;
    x[3] = (right << 2) + with_3;
    x[0] = x[1] + with_3;
    x[2] = x[3] + with_1;
}

/* The external matrix, over the integers: that one on each group of four, plus its sum over all. */
INLINE void mix_all(pack *x)
{
    mix_four(x);
    mix_four(x + 4);
    mix_four(x + 8);
    UNROLL
    for (int i = 0; i < 4; i++) {
        pack sum = x[i] + x[4 + i] + x[8 + i];
        x[i] += sum;
        x[4 + i] += sum;
        x[8 + i] += sum;
    }
}

/* A sum of 64-bit values below 2^96, from itself modulo 2^64 and the sum of their high halves. The
 * low halves add up to less than 2^63, so they have carried if the sum is below its high part. */
INLINE pack goldilocks_gather(pack wrapped, pack highs)
{
    pack excess = vec64_add_below(highs >> 32, wrapped, highs << 32, pack_all(1));
    return goldilocks_fold(wrapped, excess);
}

INLINE void external_layer(pack *x)
{
    pack highs[SPONGE_WIDTH];
    UNROLL
    for (int i = 0; i < SPONGE_WIDTH; i++) {
        highs[i] = x[i] >> 32;
    }
    mix_all(x);
    mix_all(highs);
    UNROLL
    for (int i = 0; i < SPONGE_WIDTH; i++) {
        x[i] = goldilocks_gather(x[i], highs[i]);
    }
}

INLINE void external_sboxes(pack *x, const uint64_t *keys)
{
    UNROLL
    for (int i = 0; i < SPONGE_WIDTH; i++) {
        x[i] = goldilocks_add(x[i], pack_all(keys[i]));
    }
    UNROLL
    for (int group = 0; group < SPONGE_WIDTH; group += 4) {
        goldilocks_sboxes(x + group, 4);
    }
}

/* All ones, plus a diagonal of powers of two. */
INLINE void internal_layer(pack *x)
{
    const int shifts[SPONGE_WIDTH] = {4, 14, 11, 8, 0, 5, 2, 9, 13, 6, 3, 12};
    pack wrapped = x[1];
    pack highs = x[1] >> 32;
    /* The first element comes from the S-box, so it is added last. */
    UNROLL
    for (int i = 2; i <= SPONGE_WIDTH; i++) {
        wrapped += x[i % SPONGE_WIDTH];
        highs += x[i % SPONGE_WIDTH] >> 32;
    }
    pack carried = vec64_add_below(highs >> 32, wrapped, highs << 32, pack_all(1));
    UNROLL
    for (int i = 0; i < SPONGE_WIDTH; i++) {
        pack low = (x[i] << shifts[i]) + wrapped;
        pack excess = shifts[i] ? (x[i] >> (64 - shifts[i]) % 64) + carried : carried;
        x[i] = goldilocks_fold(low, vec64_add_below(excess, low, wrapped, pack_all(1)));
    }
}

INLINE void partial_round(sponge *state, uint64_t key)
{
    pack first[STATES];
    EACH_STATE(s) {
        first[s] = goldilocks_add(state->x[s][0], pack_all(key));
    }
    goldilocks_sboxes(first, STATES);
    EACH_STATE(s) {
        state->x[s][0] = first[s];
        internal_layer(state->x[s]);
    }
}

/* The first turn is the matrix alone. */
INLINE void sponge_permute_inline(sponge *state)
{
    ROLLED
    for (int round = -1; round < FULL_ROUNDS; round++) {
        ROLLED
        for (int i = 0; round == FULL_ROUNDS / 2 && i < PARTIAL_ROUNDS; i++) {
            partial_round(state, partial_keys[i]);
        }
        ROLLED
        for (int s = 0; s < STATES; s++) {
            if (round >= 0) {
                external_sboxes(state->x[s], full_keys[round]);
            }
            external_layer(state->x[s]);
        }
    }
}

/* Walks through a leaf: matrix by matrix, column by column, and down each column's rows. */
typedef struct leaf_cursor {
    const weft_tile *matrix, *end;
    unsigned log_rows; /* of elements */
    size_t taken;      /* of this matrix */
} leaf_cursor;

/* The next element of the first leaf. That of another lies as many times the rows further. */
INLINE const element *next_element(leaf_cursor *at)
{
    size_t column = at->taken >> at->log_rows;
    const element *found = element_at(*at->matrix, at->taken - (column << at->log_rows), column);
    if (++at->taken == at->matrix->columns << at->log_rows) {
        at->matrix++;
        at->taken = 0;
    }
    return found;
}

#endif
