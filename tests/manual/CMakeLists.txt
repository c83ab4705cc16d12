primer_add_tests(manual_tests SOURCES links_test.cpp minimal_test.cpp PROGRAMS cpu-nvcc
  FOLDERS "${PROJECT_SOURCE_DIR}/samples")

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET lab)
  add_test(NAME ManualExamples.WorkAsWritten
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py" "${PROJECT_BINARY_DIR}")
  set_tests_properties(ManualExamples.WorkAsWritten PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()
