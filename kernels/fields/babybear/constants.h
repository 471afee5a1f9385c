/* BabyBear: p = 15 * 2^27 + 1. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define FIELD_NAME "babybear"
#define MODULUS 0x78000001U
#define GENERATOR 31U
#define TWO_ADICITY 27

/* In the extension of degree d, X^d = OVERFLOW_d - X^2 * OVERFLOW_d_SQUARE. */
#define OVERFLOW_4 11U
#define OVERFLOW_5 2U
#define OVERFLOW_5_SQUARE 0

#define SBOX_DEGREE 7
#define PARTIAL_ROUNDS_16 13
#define PARTIAL_ROUNDS_24 21

/* The diagonal of Poseidon2 after the entries that all fields share: k stands for 2^-k, and -k for
 * its negative. */
#define DIAGONAL_16 8, 2, 3, 27, -8, -4, -27
#define DIAGONAL_24 8, 2, 3, 4, 7, 9, 27, -8, -2, -3, -4, -5, -6, -7, -27

#endif
