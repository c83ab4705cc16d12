add_library(primer_test_support STATIC gpu_test.cpp programs.cpp)
target_include_directories(primer_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/samples")
target_link_libraries(primer_test_support PUBLIC primer_app primer_support GTest::gtest_main)
target_compile_definitions(primer_test_support PUBLIC
  PRIMER_BIN_DIR="${PROJECT_BINARY_DIR}/bin" PRIMER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
primer_enable_warnings(primer_test_support)

# The tests' own code is not timed, and compiles in half the time without optimisation.
target_compile_options(primer_test_support PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-O0>)

# primer_add_tests(NAME [PREFIX text] [SOURCES file...] [LIBRARIES target...] [PROGRAMS target...]
#                  [FOLDERS path...])
# Suites whose names end in Gpu get the label gpu. PROGRAMS are those that the tests run.
# Each entry of FOLDERS is a test. ctest lists tests anew only after a link, so a new entry causes one.
function(primer_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" PREFIX "SOURCES;LIBRARIES;PROGRAMS;FOLDERS")
  add_executable(${name} ${tests_SOURCES})
  target_link_libraries(${name} PRIVATE primer_test_support ${tests_LIBRARIES})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests" LINK_DEPENDS "${tests_FOLDERS}"
    UNITY_BUILD ${PRIMER_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  primer_enable_warnings(${name})
  if(tests_PROGRAMS)
    add_dependencies(${name} ${tests_PROGRAMS})
  endif()
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    TEST_PREFIX ${tests_PREFIX})
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "-*Gpu.*" PROPERTIES TIMEOUT 600)
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "*Gpu.*-*HugeGpu.*"
    PROPERTIES TIMEOUT 600 LABELS gpu)
  # One at a time, because each may take most of the GPU's memory.
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "*HugeGpu.*"
    PROPERTIES TIMEOUT 600 LABELS gpu RESOURCE_LOCK gpu_memory)
endfunction()
