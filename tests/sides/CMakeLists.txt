# The same files go to cpu-nvcc in an emulator build, and to nvcc in a CUDA build.
if(PRIMER_BACKEND STREQUAL cpu)
  primer_add_tests(side_tests SOURCES sides_test.cpp PROGRAMS cpu-nvcc)
elseif(UNIX AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host_compiler -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  file(GLOB programs CONFIGURE_DEPENDS *.cu)
  foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_test(NAME NvccAgrees.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/ask_nvcc" "${program}"
      "${CMAKE_CUDA_COMPILER}" ${host_compiler})
  endforeach()
endif()
