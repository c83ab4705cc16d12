# find_package(CudaPrimer) gives primer::common: headers that need only the CUDA runtime.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 10.2)

if(NOT TARGET primer::common)
  get_filename_component(primer_include "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(primer::common INTERFACE IMPORTED)
  target_include_directories(primer::common INTERFACE "${primer_include}")
  target_link_libraries(primer::common INTERFACE CUDA::cudart_static)
endif()
