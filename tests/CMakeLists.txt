pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

include(isa/checks.cmake)
target_link_libraries(weft_isa_checks PRIVATE weft_archive)

file(GLOB test_sources CONFIGURE_DEPENDS
     kernels/*.c graph/*.c scheduler/*.c tasks/*.c pipelines/*.c cli/*.c support/*.c)
list(REMOVE_ITEM test_sources ${check_sources})
add_library(test_objects OBJECT ${test_sources})
target_link_libraries(test_objects PUBLIC block_checks weft_archive PkgConfig::criterion
                                          PkgConfig::jansson)
target_compile_definitions(test_objects PRIVATE WEFT_COMMAND="$<TARGET_FILE:weft_cli>")
set_source_files_properties(pipelines/oracle.c PROPERTIES
                            COMPILE_DEFINITIONS WEFT_EXAMPLE="$<TARGET_FILE:example_oracle>")
set(WEFT_COMMIT_DATA "${PROJECT_SOURCE_DIR}/../shared/data/cometbft" CACHE PATH
    "Saved replies of Celestia mainnet, for tests that are skipped without them")
target_compile_definitions(test_objects PRIVATE WEFT_COMMIT_DATA="${WEFT_COMMIT_DATA}")

add_executable(weft_tests)
target_link_libraries(weft_tests PRIVATE test_objects)
add_dependencies(weft_tests example_oracle weft_cli)
add_test(NAME weft_tests COMMAND weft_tests)

# scripts/suites/constant-time builds this, with valgrind's header.
add_executable(weft_constant_time EXCLUDE_FROM_ALL timing/main.c support/lattice.c support/runtime.c)
target_link_libraries(weft_constant_time PRIVATE block_checks weft_archive)

# scripts/suites/mutants writes this file, which then takes the place of one in the archive.
set(mutant "${CMAKE_CURRENT_BINARY_DIR}/mutant.c")
set_source_files_properties("${mutant}" PROPERTIES GENERATED ON COMPILE_OPTIONS "-O0;-w")
add_executable(weft_mutant EXCLUDE_FROM_ALL "${mutant}")
target_link_libraries(weft_mutant PRIVATE test_objects)
