# The kernels of lattice rings. Smaller primes have faster variants of their own on two ISAs.
weft_kernel_family(ring61 FIELD ring61 CPU ring/cpu/*.c CUDA ring/cuda/*.cu)
foreach(bits 49 50)
    weft_kernel_family(ring${bits} FIELD ring${bits} CPU ring/cpu/*.c ONLY ifma)
endforeach()
weft_kernel_family(ring49f FIELD ring49f CPU ring/cpu/transform.c ONLY avx2)
if(TARGET kernels_ring49f_avx2)
    target_compile_options(kernels_ring49f_avx2 PRIVATE -mfma -ffp-contract=off)
endif()
