add_library(primer_common INTERFACE)
add_library(primer::common ALIAS primer_common)
target_include_directories(primer_common INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(primer_common INTERFACE CUDA::cudart_static)

add_subdirectory(app)
