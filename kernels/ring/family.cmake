# The kernels of lattice rings. Smaller primes have faster variants of their own with IFMA.
weft_kernel_family(ring61 FIELD ring61 CPU ring/cpu/*.c CUDA ring/cuda/*.cu)
foreach(bits 49 50)
    weft_kernel_family(ring${bits} FIELD ring${bits} CPU ring/cpu/*.c ONLY_IFMA)
endforeach()
