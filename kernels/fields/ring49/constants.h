/* Any prime below 2^49. See kernels/elements/ring.h. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define RING_BITS 49

#endif
