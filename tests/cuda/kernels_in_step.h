/* Running each task on the CPU and on a GPU, and comparing what they write. */
#ifndef WEFT_TESTS_CUDA_KERNELS_IN_STEP_H
#define WEFT_TESTS_CUDA_KERNELS_IN_STEP_H

#include "tests/support/trial.h"

/* The two sides start from the same junk, with guard words around each buffer and the scratch, and
 * must stay equal to the last word. Each CUDA function runs inside a stream capture. */
executor execute_in_step;

#endif
