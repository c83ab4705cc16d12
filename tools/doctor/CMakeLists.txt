add_library(primer_doctor STATIC
  driver_probe.cpp facts.cpp gather.cpp gather_toolchain.cpp judge.cpp judge_driver.cpp
  judge_toolchain.cpp)
target_link_libraries(primer_doctor PUBLIC
  primer_program primer_support Threads::Threads ${CMAKE_DL_LIBS})
primer_use_program_headers(primer_doctor)

add_executable(doctor main.cpp)
target_link_libraries(doctor PRIVATE primer_doctor)
primer_use_program_headers(doctor)
install(TARGETS doctor DESTINATION bin)
