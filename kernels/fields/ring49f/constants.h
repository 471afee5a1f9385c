/* Any prime below 2^49, in floating point. See kernels/elements/real_ring.h. */
#ifndef WEFT_CONSTANTS_H
#define WEFT_CONSTANTS_H

#define REAL_RING

#endif
