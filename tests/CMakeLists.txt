pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

file(GLOB test_sources CONFIGURE_DEPENDS
     kernels/*.c graph/*.c scheduler/*.c tasks/*.c pipelines/*.c cli/*.c support/*.c)
add_executable(weft_tests ${test_sources})
target_link_libraries(weft_tests PRIVATE weft_archive PkgConfig::criterion PkgConfig::jansson)
target_compile_definitions(weft_tests PRIVATE WEFT_COMMAND="$<TARGET_FILE:weft_cli>")
add_dependencies(weft_tests weft_cli)
add_test(NAME weft_tests COMMAND weft_tests)
