# The kernels of multilinear tables, sumchecks and GKR.
foreach(field m31 babybear koalabear)
    weft_kernel_family(multilinear_${field} FIELD ${field}
                       CPU multilinear/cpu/*.c CUDA multilinear/cuda/*.cu)
endforeach()
