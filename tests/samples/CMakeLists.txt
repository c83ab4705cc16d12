set(kernel_tests
  bandwidth_pattern_test.cpp hello_test.cpp scalar_multiply_test.cpp vector_add_test.cpp)
set(kernel_samples bandwidthTest hello scalarMultiply vectorAdd)
list(TRANSFORM kernel_samples APPEND _kernels OUTPUT_VARIABLE kernel_libraries)
add_library(kernel_test_objects OBJECT ${kernel_tests})
target_link_libraries(kernel_test_objects PRIVATE primer_test_support)
set_target_properties(kernel_test_objects PROPERTIES
  UNITY_BUILD ${PRIMER_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
primer_enable_warnings(kernel_test_objects)
primer_add_tests(kernel_tests LIBRARIES kernel_test_objects ${kernel_libraries})

primer_add_tests(program_tests
  SOURCES bandwidth_program_test.cpp conventions_test.cpp device_query_test.cpp first_programs_test.cpp
  LIBRARIES bandwidthTest_host deviceQuery_host
  PROGRAMS ${kernel_samples} deviceQuery hello-minimal scalarMultiply-minimal vectorAdd-minimal)

if(PRIMER_BACKEND STREQUAL cpu)
  list(TRANSFORM kernel_samples APPEND _checked_kernels OUTPUT_VARIABLE checked_libraries)
  primer_add_tests(checked_kernel_tests PREFIX checked.
    LIBRARIES kernel_test_objects ${checked_libraries})
  return()
endif()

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
