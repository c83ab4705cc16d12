primer_add_tests(emulator_tests
  SOURCES cases_test.cpp driver_test.cpp rewriter_test.cpp runtime_test.cpp
  LIBRARIES primer_rewriter
  PROGRAMS cpu-nvcc)
