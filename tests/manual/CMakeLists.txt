primer_add_tests(manual_tests SOURCES links_test.cpp minimal_test.cpp PROGRAMS cpu-nvcc)
