# The checks of the blocks, which need only the C library, and a program that runs them on one ISA.
# Sets check_sources. The includer gives weft_isa_checks the graph, the blocks and the kernels.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH tests)
set(patterns tasks/properties/*.c support/reference/*.c support/check.c support/in_order.c
             support/random.c support/trial.c)
list(TRANSFORM patterns PREPEND "${tests}/")
file(GLOB check_sources CONFIGURE_DEPENDS ${patterns})
add_library(block_checks STATIC ${check_sources})
# The reference is not what a sanitizer is to examine, and would take most of its time.
file(GLOB reference_sources "${tests}/support/reference/*.c")
set_source_files_properties(${reference_sources} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

add_executable(weft_isa_checks "${CMAKE_CURRENT_LIST_DIR}/main.c")
target_link_libraries(weft_isa_checks PRIVATE block_checks m)
