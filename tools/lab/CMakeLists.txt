# Marks one answer. It knows nothing of classes.
file(GLOB sources CONFIGURE_DEPENDS content/*.cpp running/*.cpp marking/*.cpp)
add_library(primer_marking STATIC ${sources})
target_link_libraries(primer_marking PUBLIC primer_gpu_finder)
target_include_directories(primer_marking PRIVATE ../emulator)  # for faults.def
primer_use_program_headers(primer_marking)

# Runs a class: from a platform's download, through the marks folder, to its gradebook.
file(GLOB sources CONFIGURE_DEPENDS uploads/*.cpp classroom/*.cpp gradebook/*.cpp)
list(FILTER sources EXCLUDE REGEX "/zip[^/]*$")
add_library(primer_classroom STATIC ${sources})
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

file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp)
add_executable(lab main.cpp ${sources})
target_link_libraries(lab PRIVATE primer_classroom)
target_compile_definitions(lab PRIVATE PRIMER_VERSION="${PROJECT_VERSION}")
primer_use_program_headers(lab)
add_dependencies(lab probe-driver)
if(PRIMER_HAS_EMULATOR)
  add_subdirectory(observers)
  add_dependencies(lab cpu-nvcc primer_lab_harness)
endif()
install(TARGETS lab DESTINATION bin)
