# The NTTs and trees of the 31-bit fields, over Goldilocks and with its hash.
weft_kernel_family(goldilocks FIELD goldilocks
                   CPU cpu/ntt.c cpu/load.c cpu/tree.c goldilocks/cpu/*.c
                   CUDA cuda/ntt.cu cuda/load.cu cuda/copy.cu goldilocks/cuda/*.cu)
