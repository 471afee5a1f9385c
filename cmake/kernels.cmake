# Compiles kernels/cpu once for each field and ISA, and sets kernel_objects. The include path picks
# "constants.h" and "lanes.h". The rest of kernels/ is compiled once, without ISA flags.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(default_isas avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(default_isas neon)
endif()
set(WEFT_ISAS "${default_isas}" CACHE STRING "ISAs to build kernels for, besides portable C")
option(WEFT_SIMDE "Emulate AVX-512 with SIMDe, to test its kernels on a CPU that lacks it" OFF)

set(avx2_flags -mavx2 -mbmi2)
set(avx512_flags -mavx512f -mavx512vl -mavx512dq -mavx512bw -mbmi2)
if(WEFT_SIMDE)
    set(avx512_flags "-I${CMAKE_CURRENT_LIST_DIR}/../tests/simde" -Og -Wno-psabi)
endif()

# The kernels interleave independent chains by hand, and these keep GCC from undoing that.
set(kernel_flags -fno-strict-aliasing)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND kernel_flags -fno-tree-ter -fno-tree-reassoc -fno-schedule-insns2)
endif()

set(kernels "${CMAKE_CURRENT_LIST_DIR}/../kernels")
file(GLOB common_sources CONFIGURE_DEPENDS "${kernels}/*.c")
file(GLOB variant_sources CONFIGURE_DEPENDS "${kernels}/cpu/*.c")
add_library(kernels_common OBJECT ${common_sources})
target_compile_definitions(kernels_common PRIVATE $<$<BOOL:${WEFT_SIMDE}>:WEFT_SIMDE>)
set(kernel_objects $<TARGET_OBJECTS:kernels_common>)

foreach(isa portable ${WEFT_ISAS})
    string(TOUPPER ${isa} upper)
    target_compile_definitions(kernels_common PRIVATE WEFT_HAS_${upper})
    foreach(field babybear koalabear)
        set(variant ${field}_${isa})
        add_library(kernels_${variant} OBJECT ${variant_sources})
        target_include_directories(kernels_${variant} PRIVATE "${kernels}/fields/${field}"
                                                              "${kernels}/lanes/${isa}")
        target_compile_definitions(kernels_${variant} PRIVATE WEFT_VARIANT=${variant})
        target_compile_options(kernels_${variant} PRIVATE ${${isa}_flags} ${kernel_flags})
        list(APPEND kernel_objects $<TARGET_OBJECTS:kernels_${variant}>)
    endforeach()
endforeach()
