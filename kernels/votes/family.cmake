weft_kernel_family(votes IFMA CPU votes/cpu/*.c CUDA votes/cuda/*.cu)
