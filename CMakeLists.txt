cmake_minimum_required(VERSION 3.22)
project(CudaPrimer VERSION 0.2.0 DESCRIPTION "A CUDA tutorial suite" LANGUAGES CXX)

option(PRIMER_BUILD_TESTS "Build the tests and benchmarks" ON)
option(PRIMER_TEST_CHECKED_KERNELS "On the emulator, also test the kernels under its checker" ON)
option(PRIMER_BUILD_SAMPLES "Build the samples, which the tests need" ON)
option(PRIMER_WARNINGS_AS_ERRORS "Stop at the first compiler warning"
  $ENV{PRIMER_WARNINGS_AS_ERRORS})
option(PRIMER_DOCTOR_ONLY "Set up for doctor alone, which needs no toolkit and no clang" OFF)
option(PRIMER_UNITY_BUILD "Compile each support library as one file, which is faster" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The generator expression stops Visual Studio from adding a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

# Another project that fetches this one wants the headers, and none of the programs.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(PRIMER_BACKEND cuda)
  find_package(CUDAToolkit 10.2 REQUIRED)
  add_subdirectory(common)
  return()
endif()

# g++ collects its garbage less often, and so compiles the middle-sized files a tenth faster.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=262144>)

include(PrimerBackend)
include(PrimerDependencies)
include(PrimerTargets)

add_subdirectory(common)
add_subdirectory(common/app)
if(PRIMER_BUILD_SAMPLES AND NOT PRIMER_DOCTOR_ONLY)
  add_subdirectory(samples)
endif()
if(UNIX)
  add_subdirectory(tools)
else()
  message(STATUS "doctor, cpu-nvcc, lab and the GoogleTest tests need Linux, and are left out. WSL runs them.")
endif()
if(PRIMER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks/speed)
  add_subdirectory(benchmarks/time_model EXCLUDE_FROM_ALL)
endif()
include(PrimerShare)
include(PrimerEditor)
include(PrimerPackage)
