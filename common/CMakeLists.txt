add_library(primer_common INTERFACE)
add_library(primer::common ALIAS primer_common)
target_include_directories(primer_common INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
if(PRIMER_BACKEND STREQUAL cuda)
  target_link_libraries(primer_common INTERFACE CUDA::cudart_static)
else()
  target_link_libraries(primer_common INTERFACE primer_emulator)
  target_compile_definitions(primer_common INTERFACE PRIMER_EMULATOR)
endif()

add_subdirectory(app)
