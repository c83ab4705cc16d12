# Marks one answer. It knows nothing of classes.
add_library(primer_marking STATIC
  content/catalogue.cpp content/diagnoses.cpp content/files.cpp content/handout.cpp
  content/json_file.cpp content/lab.cpp content/lab_json.cpp content/text.cpp
  running/answer.cpp running/author_code.cpp running/build.cpp running/gpu.cpp running/limits.cpp
  running/parallel.cpp running/problem.cpp running/program.cpp running/run_report.cpp
  running/sandbox.cpp running/shortage.cpp running/work_folder.cpp
  marking/answer_text.cpp marking/causes.cpp marking/comparison.cpp marking/emulator_pass.cpp
  marking/endings.cpp marking/exam.cpp marking/feedback.cpp marking/gpu_pass.cpp marking/grader.cpp
  marking/host_work.cpp marking/patterns.cpp marking/rules.cpp marking/soundness.cpp
  marking/timekeeper.cpp)
target_link_libraries(primer_marking PUBLIC primer_gpu_finder)
target_include_directories(primer_marking PRIVATE ../emulator)  # for faults.def
primer_use_program_headers(primer_marking)

# Runs a class: from a platform's download, through the marks folder, to its gradebook.
add_library(primer_classroom STATIC
  uploads/answer_files.cpp uploads/file_names.cpp uploads/file_tree.cpp uploads/layout.cpp
  uploads/owners.cpp uploads/platforms.cpp uploads/student.cpp uploads/submissions.cpp
  classroom/csv.cpp classroom/directory.cpp classroom/enrolment.cpp classroom/grades_csv.cpp
  classroom/marks_folder.cpp classroom/overrides.cpp classroom/results.cpp
  classroom/run_configuration.cpp classroom/storage.cpp classroom/summary.cpp classroom/upgrade.cpp
  gradebook/gradebook.cpp gradebook/matcher.cpp gradebook/transfer.cpp)
target_link_libraries(primer_classroom PUBLIC primer_marking primer_zip PRIVATE primer_utf8proc)
primer_use_program_headers(primer_classroom)

# A library of its own, so that primer_classroom compiles in the same way without libarchive.
if(LibArchive_FOUND)
  add_library(primer_zip STATIC uploads/zip.cpp)
  target_link_libraries(primer_zip PRIVATE LibArchive::LibArchive)
else()
  message(STATUS "lab will refuse zips, because libarchive was not found (libarchive-dev)")
  add_library(primer_zip STATIC uploads/zip_absent.cpp)
endif()
target_link_libraries(primer_zip PRIVATE primer_program primer_support)
primer_enable_warnings(primer_zip)

add_executable(lab main.cpp
  commands/author.cpp commands/bench.cpp commands/copy.cpp commands/export.cpp commands/grade.cpp
  commands/gradescope.cpp commands/student.cpp commands/work.cpp)
target_link_libraries(lab PRIVATE primer_classroom)
target_compile_definitions(lab PRIVATE PRIMER_VERSION="${PROJECT_VERSION}")
primer_use_program_headers(lab)
add_dependencies(lab probe-driver)
if(PRIMER_HAS_EMULATOR)
  add_subdirectory(observers)
  add_dependencies(lab cpu-nvcc primer_lab_harness)
endif()
install(TARGETS lab DESTINATION bin)
