# Enables the CUDA language and finds the toolkit's libraries.
include(PrimerArchitectures)

primer_use_found_nvcc()
if(NOT CMAKE_GENERATOR MATCHES "Visual Studio")
  include(PrimerHostCompiler)
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  set(choose_architectures ON)
  set(CMAKE_CUDA_ARCHITECTURES OFF)  # or CMake would cache its own default as the user's choice
endif()

# The Jetson Nano ends at CUDA 10.2, which ends at C++14.
set(CMAKE_CUDA_STANDARD 14)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
enable_language(CUDA)
find_package(CUDAToolkit 10.2 REQUIRED)

# Only now is the compiler certain: Visual Studio's need not be the first nvcc on PATH.
# The choice is not cached, so a build folder follows the GPUs of the machine that configures it.
if(choose_architectures)
  set(nvcc "${CMAKE_CUDA_COMPILER}" ${PRIMER_NVCC_FLAGS})
  primer_supported_architectures("${nvcc}" supported)
  primer_present_architectures("${nvcc}" present)
  primer_choose_architectures("${supported}" "${present}" CMAKE_CUDA_ARCHITECTURES)
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
