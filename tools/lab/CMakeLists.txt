add_library(primer_lab STATIC
  content/catalogue.cpp content/field.cpp content/files.cpp content/hints.cpp content/lab.cpp
  content/text.cpp
  content/diagnoses.cpp content/json_file.cpp
  marking/causes.cpp marking/counted.cpp marking/host_work.cpp marking/lazy_results.cpp
  marking/rules.cpp
  content/handout.cpp content/lab_json.cpp running/answer.cpp running/author_code.cpp running/glue.cpp
  running/activity.cpp running/faults.cpp running/gpu.cpp running/limits.cpp running/parallel.cpp running/problem.cpp
  running/program.cpp running/sandbox.cpp running/usage.cpp running/work_folder.cpp
  marking/comparison.cpp marking/emulator_pass.cpp marking/endings.cpp marking/exam.cpp
  marking/examiner.cpp marking/feedback.cpp marking/gpu_pass.cpp marking/patterns.cpp
  classroom/csv.cpp classroom/gradebook.cpp classroom/submissions.cpp classroom/summary.cpp
  classroom/uploads.cpp
  commands/author.cpp commands/copy.cpp commands/grade.cpp commands/gradescope.cpp
  commands/student.cpp)
target_link_libraries(primer_lab PUBLIC primer_doctor)
target_compile_definitions(primer_lab PRIVATE PRIMER_VERSION="${PROJECT_VERSION}")
primer_use_program_headers(primer_lab)

add_executable(lab main.cpp)
target_link_libraries(lab PRIVATE primer_lab)
primer_use_program_headers(lab)
add_dependencies(lab doctor)
if(PRIMER_HAS_EMULATOR)
  add_dependencies(lab cpu-nvcc)
endif()
install(TARGETS lab DESTINATION bin)
