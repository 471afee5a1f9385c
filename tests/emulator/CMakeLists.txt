# The emulated CUDA runtime, weft_emulator, and its own tests. See docs/emulator.md.
pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.c)
set(exports "${CMAKE_CURRENT_LIST_DIR}/runtime/exports.map")
add_library(weft_emulator SHARED ${runtime_sources})
set_target_properties(weft_emulator PROPERTIES OUTPUT_NAME cudart SOVERSION 13 LINK_DEPENDS
                                               "${exports}" C_VISIBILITY_PRESET default)
target_include_directories(weft_emulator PUBLIC include)
target_include_directories(weft_emulator SYSTEM PUBLIC "${WEFT_CUDA_HEADERS}")
# Sanitizers and shadow stacks cannot follow a switch of fibers.
target_compile_options(weft_emulator PRIVATE -O2 -fno-sanitize=all -fcf-protection=none
                       -ftls-model=initial-exec -fno-semantic-interposition)
target_link_options(weft_emulator PRIVATE "LINKER:--version-script=${exports}")
target_link_libraries(weft_emulator PRIVATE Threads::Threads)

# Adds .cu files to a target as host C++, and links it to the emulator. The sanitizers stand in for
# the faults that a card raises on a misaligned vector or an index beyond a __shared__ array.
function(weft_emulated_sources target)
    set(checks -fsanitize=alignment,bounds -fno-sanitize-recover=all)
    set(options -std=c++17 -O2 -fno-strict-aliasing -fno-extern-tls-init
        -ftls-model=initial-exec -Wall -Wextra -Wno-unknown-pragmas ${checks}
        $<$<BOOL:${WEFT_WERROR}>:-Werror>)
    # A wrapper for each file leaves the original free to go through nvcc in the same build.
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE name)
        string(MAKE_C_IDENTIFIER "${name}" name)
        set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/emulated/${name}.cpp")
        file(CONFIGURE OUTPUT "${wrapper}"
             CONTENT "#include \"device_code.h\"\n#include \"${source}\"\n")
        target_sources(${target} PRIVATE "${wrapper}")
        set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target}
                                    PROPERTIES COMPILE_OPTIONS "${options}")
    endforeach()
    target_link_libraries(${target} PUBLIC weft_emulator ubsan)
endfunction()

file(GLOB check_sources CONFIGURE_DEPENDS checks/*.cu)
add_executable(emulator_tests)
weft_emulated_sources(emulator_tests ${check_sources})
target_link_libraries(emulator_tests PRIVATE PkgConfig::criterion)
add_test(NAME emulator COMMAND emulator_tests)
