primer_add_tests(doctor_tests SOURCES judge_test.cpp program_test.cpp
  LIBRARIES primer_doctor PROGRAMS doctor)
