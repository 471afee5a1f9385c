/* KoalaBear: p = 127 * 2^24 + 1. The names are explained in BabyBear's header. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define FIELD_NAME "koalabear"
#define MODULUS 0x7f000001U
#define GENERATOR 3U
#define TWO_ADICITY 24

#define OVERFLOW_4 3U
#define OVERFLOW_5 1U
#define OVERFLOW_5_SQUARE 1

#define SBOX_DEGREE 3
#define PARTIAL_ROUNDS_16 20
#define PARTIAL_ROUNDS_24 23

#define DIAGONAL_16 8, 3, 24, -8, -3, -4, -24
#define DIAGONAL_24 8, 2, 3, 4, 5, 6, 24, -8, -3, -4, -5, -6, -7, -9, -24

#endif
