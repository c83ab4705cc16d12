# Enables the CUDA language and finds the toolkit's libraries.
include(PrimerArchitectures)

if(NOT PRIMER_NVCC)
  message(FATAL_ERROR "nvcc was not found. Install the CUDA Toolkit, or name its compiler with "
                      "-DCMAKE_CUDA_COMPILER=/path/to/nvcc. With no GPU, use ./quickstart --cpu.")
endif()
set(CMAKE_CUDA_COMPILER "${PRIMER_NVCC}" CACHE FILEPATH "The CUDA compiler")
include(PrimerHostCompiler)

# Not cached, so that a build folder follows the GPUs of the machine that configures it.
if(NOT CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  primer_supported_architectures("${PRIMER_NVCC}" supported)
  primer_present_architectures("${PRIMER_NVCC}" present)
  primer_choose_architectures("${supported}" "${present}" CMAKE_CUDA_ARCHITECTURES)
endif()

# The Jetson Nano ends at CUDA 10.2, which ends at C++14.
set(CMAKE_CUDA_STANDARD 14)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
enable_language(CUDA)
find_package(CUDAToolkit 10.2 REQUIRED)
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
