primer_add_tests(emulator_tests
  SOURCES architecture_macro_test.cpp as_nvcc_test.cpp cases_test.cpp devices_test.cpp
    driver_test.cpp modern_test.cpp profile_test.cpp reports_test.cpp rewriter_test.cpp runtime_test.cpp
    scheduling_test.cpp stream_order_test.cpp
  LIBRARIES primer_rewriter
  PROGRAMS cpu-nvcc bandwidthTest deviceQuery)
