# The GPU tests, for a card and for the emulator, and the weft command on the emulator.
pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

foreach(variant ${cuda_variants})
    add_library(kernels_${variant}_emulated OBJECT)
    weft_emulated_sources(kernels_${variant}_emulated ${${variant}_cuda_sources})
    target_include_directories(kernels_${variant}_emulated PRIVATE ${${variant}_cuda_includes})
    target_compile_definitions(kernels_${variant}_emulated PRIVATE WEFT_VARIANT=${variant}_cuda)
    list(APPEND emulated_objects $<TARGET_OBJECTS:kernels_${variant}_emulated>)
endforeach()
add_library(weft_archive_emulated STATIC ${kernel_objects} ${emulated_objects})
target_link_libraries(weft_archive_emulated PUBLIC weft_emulator weft_objects ubsan)
target_compile_definitions(weft_archive_emulated INTERFACE WEFT_EMULATED)
# Loaded first, the emulator also answers StarPU's need for a libcudart.
target_link_options(weft_archive_emulated INTERFACE LINKER:--no-as-needed)

# It stands in for libweft.so under programs that were linked to that.
add_library(weft_library_emulated SHARED ${kernel_objects} ${emulated_objects})
target_link_libraries(weft_library_emulated PRIVATE weft_emulator weft_objects ubsan)
target_link_options(weft_library_emulated PRIVATE LINKER:--no-as-needed)
set_target_properties(weft_library_emulated PROPERTIES OUTPUT_NAME weft SOVERSION 0)

get_target_property(command_sources weft_cli SOURCES)
get_target_property(command_libraries weft_cli LINK_LIBRARIES)
list(REMOVE_ITEM command_libraries weft)
add_executable(weft_emulated ${command_sources})
target_link_libraries(weft_emulated PRIVATE weft_archive_emulated ${command_libraries})

file(GLOB test_sources CONFIGURE_DEPENDS
     *.c ../support/*.c ../support/reference/*.c ../tasks/properties/*.c)
function(add_cuda_tests target archive command)
    add_executable(${target} ${test_sources})
    target_link_libraries(${target} PRIVATE ${archive} PkgConfig::criterion PkgConfig::jansson)
    target_compile_definitions(${target} PRIVATE WEFT_COMMAND="$<TARGET_FILE:${command}>")
    add_dependencies(${target} ${command})
    add_test(NAME ${target} COMMAND ${target})
endfunction()
add_cuda_tests(weft_cuda_tests weft_archive weft_cli)
add_cuda_tests(weft_cuda_tests_emulated weft_archive_emulated weft_emulated)
