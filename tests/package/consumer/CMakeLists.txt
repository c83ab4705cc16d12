cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX CUDA)

if(PRIMER_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(CudaPrimer GIT_REPOSITORY ${PRIMER_GIT_URL} GIT_TAG ${PRIMER_GIT_TAG})
  FetchContent_MakeAvailable(CudaPrimer)
else()
  find_package(CudaPrimer REQUIRED)
endif()

add_executable(consumer consumer.cu)
target_link_libraries(consumer PRIVATE primer::common)
