/* M31: p = 2^31 - 1, with the extension QM31. It has no Montgomery forms and no Poseidon2. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define MERSENNE
#define FIELD_NAME "m31"
#define MODULUS 0x7fffffffU
#define GENERATOR 7U
#define TWO_ADICITY 1

#endif
