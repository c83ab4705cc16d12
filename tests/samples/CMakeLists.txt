# primer_sample_targets(RESULT SUFFIX) lists the target NAME+SUFFIX of each sample that has one.
function(primer_sample_targets result suffix)
  set(targets "")
  foreach(sample IN LISTS PRIMER_SAMPLES)
    if(TARGET ${sample}${suffix})
      list(APPEND targets ${sample}${suffix})
    endif()
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

primer_sample_targets(programs "")
primer_sample_targets(minimal -minimal)
primer_sample_targets(host_libraries _host)
primer_sample_targets(kernel_libraries _kernels)
primer_sample_targets(checked_libraries _checked_kernels)

# Each sample with kernels must have a test, named after it: matrixMul has matrix_mul_test.cpp.
list(TRANSFORM kernel_libraries REPLACE "_kernels$" _test.cpp OUTPUT_VARIABLE kernel_tests)
list(TRANSFORM kernel_tests REPLACE "([A-Z])" "_\\1")
list(TRANSFORM kernel_tests TOLOWER)
list(APPEND kernel_tests small_device.cpp)
if(TARGET tensorMatmul)
  list(APPEND kernel_tests cost_model_test.cpp)
endif()
add_library(kernel_test_objects OBJECT ${kernel_tests})
target_link_libraries(kernel_test_objects PRIVATE primer_test_support)
set_target_properties(kernel_test_objects PROPERTIES
  UNITY_BUILD ${PRIMER_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
primer_enable_warnings(kernel_test_objects)
primer_add_tests(kernel_tests LIBRARIES kernel_test_objects ${host_libraries} ${kernel_libraries})

primer_add_tests(program_tests
  SOURCES bandwidth_program_test.cpp conventions_test.cpp device_query_test.cpp first_programs_test.cpp
    counts_test.cpp ladder_programs_test.cpp
  LIBRARIES ${host_libraries}
  PROGRAMS ${programs} ${minimal})
target_compile_definitions(program_tests PRIVATE "PRIMER_SAMPLES=\"$<JOIN:${programs}, >\"")
if(TARGET tensorMatmul)
  target_compile_definitions(program_tests PRIVATE PRIMER_HAS_TENSOR_CORES)
endif()
if(TARGET gpt2)
  target_sources(program_tests PRIVATE gpt2_program_test.cpp)
endif()
if(TARGET imageFilter)
  target_sources(program_tests PRIVATE image_file_test.cpp)
  target_compile_definitions(program_tests PRIVATE PRIMER_HAS_IMAGE_FILTER)
  if(PRIMER_EXIF_LIBRARY AND PRIMER_EXIF_DIR)
    target_compile_definitions(program_tests PRIVATE PRIMER_HAS_LIBEXIF)
  endif()
endif()

if(PRIMER_BACKEND STREQUAL cpu AND PRIMER_TEST_CHECKED_KERNELS)
  # A host library brings its plain kernels along, but after these, so the linker takes none.
  primer_add_tests(checked_kernel_tests PREFIX checked.
    LIBRARIES kernel_test_objects ${host_libraries} ${checked_libraries})
endif()
if(PRIMER_BACKEND STREQUAL cpu)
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
