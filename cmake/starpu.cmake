# Finds StarPU: the installation that WEFT_STARPU names, or else the private one, built on demand.
set(WEFT_STARPU "" CACHE PATH "Prefix of a StarPU 1.4 to use in place of the private one")

set(starpu_prefix "${WEFT_STARPU}")
if(NOT starpu_prefix)
    set(command "${PROJECT_SOURCE_DIR}/scripts/build-starpu")
    if(WEFT_CUDA)
        set(command "${CMAKE_COMMAND}" -E env "CUDA_HOME=${WEFT_CUDA}" "${command}" --cuda)
    endif()
    execute_process(COMMAND ${command} OUTPUT_VARIABLE starpu_prefix
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
# Forgets what pkg-config found, when a folder changes to another StarPU.
if(NOT starpu_prefix STREQUAL starpu_PREFIX)
    unset(starpu_FOUND CACHE)
    unset(pkgcfg_lib_starpu_starpu-1.4 CACHE)
endif()
list(PREPEND CMAKE_PREFIX_PATH "${starpu_prefix}")
pkg_check_modules(starpu REQUIRED IMPORTED_TARGET starpu-1.4)
