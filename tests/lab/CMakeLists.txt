# A CUDA build adds only what needs its GPU. The rest is the same in any build.
set(sources gpu_test.cpp timing_test.cpp)
if(PRIMER_BACKEND STREQUAL cpu)
  list(APPEND sources export_test.cpp headers_test.cpp marks_folder_test.cpp overrides_test.cpp
    batches_test.cpp edited_grades_test.cpp)
  if(LibArchive_FOUND)
    list(APPEND sources zips_test.cpp gradescope_test.cpp gradescope_root_test.cpp)
  endif()
  list(APPEND sources author_test.cpp format_test.cpp grade_test.cpp forgery_test.cpp
    patterns_test.cpp sandbox_test.cpp stored_test.cpp student_test.cpp submissions_test.cpp)
  list(APPEND sources answers_test.cpp course_lab_test.cpp limits_test.cpp near_misses_test.cpp
    other_ways_test.cpp run_report_test.cpp speed_points_test.cpp)
endif()
primer_add_tests(lab_tests SOURCES ${sources} LIBRARIES primer_classroom PROGRAMS lab
  FOLDERS "${PROJECT_SOURCE_DIR}/labs")
