/* Multilinear tables, Stwo's channel, the sumcheck and GKR, by their definitions. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_MULTILINEAR_H
#define WEFT_TESTS_SUPPORT_REFERENCE_MULTILINEAR_H

#include "tests/support/reference/challenger.h"
#include "weft/gkr.h"

/* low + x (high - low), for the two halves of a table. */
matrix table_fix(const ring *in, matrix table, number x);
matrix table_fix_all(const ring *in, matrix table, matrix point);
matrix table_eq(const ring *in, matrix point, number scale);

typedef struct circuit_layer {
    weft_layer_kind kind;
    matrix numerators, values;
} circuit_layer;

circuit_layer layer_random(const ring *in, weft_layer_kind kind, unsigned variables);
circuit_layer layer_next(const ring *in, circuit_layer layer);

void stwo_mix(weft_blake2s_channel *channel, const uint32_t *words, size_t count);
matrix stwo_draw(weft_blake2s_channel *channel, size_t count);

/* Stwo's channel for M31, and otherwise a Plonky3 challenger. It takes canonical elements. */
typedef struct fiat_shamir {
    const ring *in;
    weft_blake2s_channel stwo;
    challenger plonky3;
} fiat_shamir;

void fiat_shamir_observe(fiat_shamir *self, matrix elements);
number fiat_shamir_sample(fiat_shamir *self);

/* A polynomial's coefficients, from its values at 0, 1, 2 and so on. */
matrix coefficients_of(const ring *in, matrix values);

typedef struct reference_proof {
    matrix proof, point, claims;
} reference_proof;

/* A cheat doubles the output of the first instance, which is a grand product of the most variables,
 * and one input of its last gate. It may then also shift each round's polynomial to fit. */
typedef enum gkr_cheat { GKR_HONEST, GKR_FALSE_GATE, GKR_FALSE_ROUNDS } gkr_cheat;

reference_proof gkr_by_definition(fiat_shamir *channel, const circuit_layer *inputs, size_t count,
                                  gkr_cheat cheat);

#endif
