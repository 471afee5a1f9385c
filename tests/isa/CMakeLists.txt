# A project of its own, with no dependency but the C library. scripts/suites/isa builds it.
cmake_minimum_required(VERSION 3.22)
project(weft_isa_checks LANGUAGES C)

cmake_path(SET repository NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE -O2)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Werror)
include_directories("${repository}/include" "${repository}")
include("${repository}/cmake/kernels.cmake")

include(checks.cmake)
file(GLOB sources CONFIGURE_DEPENDS "${repository}/graph/*.c" "${repository}/tasks/*.c")
list(APPEND sources "${repository}/pipelines/gkr/circuit.c" "${repository}/pipelines/gkr/record.c"
     "${repository}/pipelines/gkr/round.c")
target_sources(weft_isa_checks PRIVATE ${sources} ${kernel_objects})
