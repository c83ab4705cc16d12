primer_add_tests(setup_tests
  SOURCES cmake_test.cpp conda_test.cpp gpu_finder_test.cpp packages_test.cpp sanitize_test.cpp
    shell_test.cpp
  LIBRARIES primer_gpu_finder)
target_compile_definitions(setup_tests PRIVATE PRIMER_CMAKE="${CMAKE_COMMAND}")
