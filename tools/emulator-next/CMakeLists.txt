# The build folder is laid out like an installation, where cpu-nvcc looks for these files.
set(PRIMER_EMULATOR_DIR "${PROJECT_BINARY_DIR}/lib/cuda-primer/emulator")
include(headers.cmake)
include(toolkit.cmake)
configure_file("${PRIMER_BOOST_CONTEXT}" "${PRIMER_EMULATOR_DIR}/libboost_context.a" COPYONLY)

# What every emulated program links.
set(common "${PROJECT_SOURCE_DIR}/common")
add_library(primer_emulator STATIC ../support/process.cpp "${common}/app/output.cpp")
foreach(layer model scheduler api libraries libraries/nvidia ptx report checker counters profiler
              profiler/page hooks)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  target_sources(primer_emulator PRIVATE ${sources})
  string(REPLACE profiler/page profiler group ${layer})  # so that JSON is compiled once for both
  cmake_path(GET group FILENAME group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
# It replaces functions of the C library, so it must not see the library's own declarations.
set_source_files_properties(libraries/maths.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
include(profiler/page/embed.cmake)
primer_embed_page("${CMAKE_CURRENT_BINARY_DIR}/page_template.inc")
target_include_directories(primer_emulator PRIVATE . .. "${common}" "${CMAKE_CURRENT_BINARY_DIR}"
  PUBLIC include)
target_include_directories(primer_emulator SYSTEM PRIVATE "${PRIMER_BOOST_INCLUDE_DIR}")
target_link_libraries(primer_emulator PRIVATE
  "${PRIMER_BOOST_CONTEXT}" nlohmann_json::nlohmann_json Threads::Threads
  ${PRIMER_FILESYSTEM_LIBRARY})
# With no line numbers of its own, a report's search for the student's line passes over it.
target_compile_options(primer_emulator PRIVATE -O2 -g0 -fno-stack-protector)
set_source_files_properties(scheduler/built_in_variables.cpp PROPERTIES
  COMPILE_OPTIONS "-g2;-gdwarf-4" SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(primer_emulator PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PRIMER_EMULATOR_DIR}>"
  UNITY_BUILD ${PRIMER_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
primer_enable_warnings(primer_emulator)

add_subdirectory(driver)

install(DIRECTORY "${PRIMER_EMULATOR_DIR}" DESTINATION lib/cuda-primer PATTERN nvcc EXCLUDE)
install(PROGRAMS driver/nvcc DESTINATION lib/cuda-primer/emulator/bin)
