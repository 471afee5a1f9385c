# Each file is a program on the public API: build/examples/NAME.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
    cmake_path(GET source STEM name)
    add_executable(example_${name} "${source}")
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE weft)
endforeach()
