# Finds the driver, its GPUs, their device nodes and the toolkits, for doctor and for lab.
add_library(primer_gpu_finder STATIC device_nodes.cpp driver.cpp driver_probe.cpp toolkits.cpp)
target_link_libraries(primer_gpu_finder PUBLIC
  primer_program primer_support Threads::Threads ${CMAKE_DL_LIBS})
primer_use_program_headers(primer_gpu_finder)

add_executable(probe-driver probe_main.cpp)
target_link_libraries(probe-driver PRIVATE primer_gpu_finder)
primer_use_program_headers(probe-driver)
set_target_properties(probe-driver PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/cuda-primer>")
install(TARGETS probe-driver DESTINATION lib/cuda-primer)
