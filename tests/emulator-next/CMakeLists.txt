primer_add_tests(emulator_tests
  SOURCES architecture_macro_test.cpp as_nvcc_test.cpp cases_test.cpp control_flow_test.cpp debugger_test.cpp devices_test.cpp
    driver_test.cpp faults_test.cpp modern_test.cpp outputs_test.cpp profile_test.cpp reports_test.cpp
    runtime_test.cpp scheduling_test.cpp stream_order_test.cpp
  PROGRAMS cpu-nvcc bandwidthTest deviceQuery)

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME ProfilePage.InChromium
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/page_test.py" "${PROJECT_BINARY_DIR}/bin")
  set_tests_properties(ProfilePage.InChromium PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
