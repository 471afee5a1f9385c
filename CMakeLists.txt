cmake_minimum_required(VERSION 3.22)
project(weft VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "What -fsanitize= is given, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wvla;-Wstrict-prototypes;-Wformat=2>"
    "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${WEFT_WERROR}>>:-Werror>")
if(WEFT_SANITIZE)
    add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()
include_directories(include .)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
include(cmake/starpu.cmake)
include(cmake/kernels.cmake)

# The tests link the archive, to reach what the shared library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS graph/*.c scheduler/*.c tasks/*.c pipelines/*.c)
add_library(weft_objects OBJECT ${sources})
target_link_libraries(weft_objects PUBLIC PkgConfig::starpu PkgConfig::hwloc OpenSSL::Crypto
                                          Threads::Threads m)
add_library(weft_archive STATIC ${kernel_objects})
target_link_libraries(weft_archive PUBLIC weft_objects)
add_library(weft SHARED ${kernel_objects})
target_link_libraries(weft PRIVATE weft_objects)
set_target_properties(weft PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

add_subdirectory(cli)
if(WEFT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
