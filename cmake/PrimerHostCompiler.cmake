# Each nvcc refuses a g++ that is newer than itself. If this one does, find a g++ that it accepts.

function(primer_nvcc_refusal result)
  execute_process(
    COMMAND "${PRIMER_NVCC}" ${PRIMER_NVCC_FLAGS} ${ARGN}
            -E -x cu "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_gpus.cpp"
    OUTPUT_QUIET ERROR_VARIABLE complaint)
  string(REGEX MATCH "unsupported GNU version[^\n]*" refusal "${complaint}")
  set(${result} "${refusal}" PARENT_SCOPE)
endfunction()

function(primer_choose_host_compiler)
  primer_nvcc_refusal(refusal)
  if(NOT refusal)
    return()
  endif()
  string(REGEX REPLACE ".*later than ([0-9]+).*" "\\1" newest "${refusal}")
  foreach(version RANGE 20 7 -1)
    find_program(compiler_${version} g++-${version} NO_CACHE)
    if(compiler_${version})
      primer_nvcc_refusal(refusal -ccbin "${compiler_${version}}")
      if(NOT refusal)
        message(STATUS "nvcc refuses the default g++, so it will use ${compiler_${version}}")
        set(CMAKE_CUDA_HOST_COMPILER "${compiler_${version}}" CACHE FILEPATH "nvcc's g++" FORCE)
        return()
      endif()
    endif()
  endforeach()
  message(FATAL_ERROR "This nvcc needs g++ ${newest} or older, and none is installed. Install "
                      "one (with apt: g++-${newest}), or load your site's module for it.")
endfunction()

if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
  find_program(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" REQUIRED)
elseif(NOT CMAKE_CUDA_HOST_COMPILER AND NOT MSVC)
  primer_choose_host_compiler()
endif()
