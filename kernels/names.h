/* The names of one variant's kernels, each with the variant's suffix. */
#ifndef WEFT_KERNELS_NAMES_H
#define WEFT_KERNELS_NAMES_H

#include "kernels/kernels.h"

#define DECLARE_KERNEL(name) kernel VARIANT(name);
WEFT_VECTOR_KERNELS(DECLARE_KERNEL)
WEFT_SERIAL_KERNELS(DECLARE_KERNEL)
WEFT_CPU_KERNELS(DECLARE_KERNEL)

#endif
