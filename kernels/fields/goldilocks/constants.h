/* Goldilocks. Its arithmetic is made for its one modulus: see kernels/elements/goldilocks.h. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define GOLDILOCKS

#endif
