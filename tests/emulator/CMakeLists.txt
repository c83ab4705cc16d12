set(emulator "${PROJECT_SOURCE_DIR}/tools/emulator")

add_executable(write_forms forms/write_forms.cpp)
target_include_directories(write_forms PRIVATE "${emulator}")
target_compile_options(write_forms PRIVATE -O0)
primer_enable_warnings(write_forms)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB cases cases/*)
primer_add_tests(emulator_tests FOLDERS ${cases}
  SOURCES ${tests} "${emulator}/driver/spellings.cpp" "${emulator}/driver/text.cpp"
  PROGRAMS cpu-nvcc write_forms bandwidthTest deviceQuery)
target_include_directories(emulator_tests PRIVATE "${emulator}")

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME ProfilePage.InChromium
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/page_test.py" "${PROJECT_BINARY_DIR}/bin")
  set_tests_properties(ProfilePage.InChromium PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  add_test(NAME SharedLibraries.FromPython COMMAND Python3::Interpreter -B
    "${CMAKE_CURRENT_SOURCE_DIR}/python/shared_library_test.py" "${PROJECT_BINARY_DIR}/bin")
endif()
