set(kernel_tests
  bandwidth_pattern_test.cpp hello_test.cpp scalar_multiply_test.cpp vector_add_test.cpp)
set(kernel_samples bandwidthTest hello scalarMultiply vectorAdd)
list(TRANSFORM kernel_samples APPEND _kernels OUTPUT_VARIABLE kernel_libraries)
primer_add_tests(kernel_tests SOURCES ${kernel_tests} LIBRARIES ${kernel_libraries})

primer_add_tests(program_tests
  SOURCES bandwidth_program_test.cpp conventions_test.cpp device_query_test.cpp first_programs_test.cpp
  LIBRARIES bandwidthTest_host deviceQuery_host
  PROGRAMS ${kernel_samples} deviceQuery hello-minimal scalarMultiply-minimal vectorAdd-minimal)

find_program(PRIMER_COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
if(PRIMER_COMPUTE_SANITIZER)
  foreach(tool memcheck racecheck initcheck synccheck)
    add_test(NAME sanitizer.${tool}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/sanitize" "${PRIMER_COMPUTE_SANITIZER}" ${tool}
              $<TARGET_FILE:kernel_tests>)
    set_tests_properties(sanitizer.${tool} PROPERTIES
      LABELS "gpu;sanitizer" SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
else()
  message(STATUS "compute-sanitizer was not found: there will be no tests labelled sanitizer")
endif()
