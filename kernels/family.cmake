# The kernels of NTTs, trees, constraints and FRI.
foreach(field babybear koalabear)
    weft_kernel_family(${field} FIELD ${field} CPU cpu/*.c CUDA cuda/*.cu)
endforeach()
