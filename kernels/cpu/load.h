/* Reading a caller's matrix. */
#ifndef WEFT_KERNELS_CPU_LOAD_H
#define WEFT_KERNELS_CPU_LOAD_H

#include "kernels/names.h"

/* Fills `values` in bit-reversed order, and returns the largest word of a 31-bit field's source.
 * Wider elements come only by columns. */
uint32_t VARIANT(load)(weft_tile values, weft_tile source, source_order order);

#endif
