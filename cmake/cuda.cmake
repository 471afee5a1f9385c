# With WEFT_CUDA, compiles each of cuda_variants. Sets cuda_objects, which go with the
# target weft_cudart, and defines weft_cuda_headers. Nothing runs nvcc until a target needs those
# objects, so the emulated targets build without it.
set(architectures $ENV{WEFT_CUDA_ARCHITECTURES})
if(NOT architectures)
    set(architectures 80 89 90 120)
endif()
set(WEFT_CUDA_ARCHITECTURES ${architectures} CACHE STRING
    "Compute capabilities to build GPU code for, oldest first; the first is also kept as PTX")

file(GLOB cuda_targets "${WEFT_CUDA}/targets/*")
find_path(WEFT_CUDA_HEADERS cuda_runtime_api.h HINTS ${cuda_targets} "${WEFT_CUDA}"
          PATH_SUFFIXES include REQUIRED)
find_library(WEFT_CUDART cudart HINTS ${cuda_targets} "${WEFT_CUDA}" PATH_SUFFIXES lib lib64
             REQUIRED)
add_library(weft_cuda_headers INTERFACE)
target_include_directories(weft_cuda_headers SYSTEM INTERFACE "${WEFT_CUDA_HEADERS}")
target_compile_definitions(weft_cuda_headers INTERFACE WEFT_HAS_CUDA)
add_library(weft_cudart INTERFACE)
target_link_libraries(weft_cudart INTERFACE "${WEFT_CUDART}")
target_link_libraries(kernels_common PRIVATE weft_cuda_headers)

# One PTX serves every architecture, so the front end runs once. The host code needs no libstdc++.
list(GET WEFT_CUDA_ARCHITECTURES 0 oldest)
list(JOIN WEFT_CUDA_ARCHITECTURES ",sm_" machines)
set(nvcc_options -std=c++17 -O2 -DNDEBUG -arch=compute_${oldest}
    -code=compute_${oldest},sm_${machines} -Xptxas=--warn-on-spills
    -Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics,-Wall,-Wextra)
if(WEFT_WERROR)
    list(APPEND nvcc_options -Werror=all-warnings -Xptxas=--warning-as-error)
endif()

set(cuda_objects)
foreach(variant ${cuda_variants})
    set(cuda_includes ${${variant}_cuda_includes} "${PROJECT_SOURCE_DIR}"
                      "${PROJECT_SOURCE_DIR}/include")
    list(TRANSFORM cuda_includes PREPEND -I)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/cuda/${variant}")
    foreach(source ${${variant}_cuda_sources})
        cmake_path(GET source STEM name)
        set(object "${PROJECT_BINARY_DIR}/cuda/${variant}/${name}.o")
        add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM
                           COMMAND "${WEFT_CUDA}/bin/nvcc" ${nvcc_options} ${cuda_includes}
                                   -DWEFT_VARIANT=${variant}_cuda -MD -MF "${object}.d"
                                   -c "${source}" -o "${object}"
                           COMMENT "Compiling ${name}.cu for ${variant}")
        list(APPEND cuda_objects "${object}")
    endforeach()
endforeach()
add_custom_target(kernels_cuda DEPENDS ${cuda_objects})
