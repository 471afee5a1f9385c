/* Any prime below 2^61. See kernels/elements/ring.h. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define RING_BITS 61

#endif
