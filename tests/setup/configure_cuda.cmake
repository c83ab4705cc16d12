# Runs the project's choice of nvcc and architectures with `cmake -P`, and prints the result.
# CMake's own two steps need a real toolkit, so small stand-ins replace them.
cmake_minimum_required(VERSION 3.22)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../cmake")
set(CMAKE_CROSSCOMPILING ON)  # so that this machine's GPUs do not count

macro(enable_language)
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    set(CMAKE_CUDA_COMPILER "${TOOLSET_NVCC}")
  elseif(NOT CMAKE_CUDA_COMPILER)
    get_filename_component(CMAKE_CUDA_COMPILER "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS ignored)
  endif()
endmacro()
macro(find_package)
endmacro()

include(PrimerFindNvcc)
include(PrimerCuda)
message(STATUS "Compiler: <${CMAKE_CUDA_COMPILER}>")
