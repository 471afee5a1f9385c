/* One field's table of CUDA kernels. */
#include "kernels/names.h"

extern "C" const kernel_table VARIANT(kernels) = {};
