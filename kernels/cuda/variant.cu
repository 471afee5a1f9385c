/* One field's table of CUDA kernels. */
#include "kernels/cuda/variant.cuh"

#define ENTRY(name) VARIANT(name),
#define ABSENT(name) nullptr,

extern "C" const kernel_table VARIANT(kernels) = {
    WEFT_VECTOR_KERNELS(ENTRY) WEFT_SERIAL_KERNELS(ENTRY) WEFT_CPU_KERNELS(ABSENT)};
