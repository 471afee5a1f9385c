pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_library(csv_library csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(weft_cli ${sources})
target_link_libraries(weft_cli PRIVATE weft OpenSSL::Crypto PkgConfig::jansson ${csv_library})
set_target_properties(weft_cli PROPERTIES OUTPUT_NAME weft
                                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
