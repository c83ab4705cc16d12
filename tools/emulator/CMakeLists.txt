# The build folder is laid out like an installation, where cpu-nvcc looks for these files.
set(PRIMER_EMULATOR_DIR "${PROJECT_BINARY_DIR}/lib/cuda-primer/emulator")
include(headers.cmake)
include(toolkit.cmake)

# What every emulated program links.
set(common "${PROJECT_SOURCE_DIR}/common")
add_library(primer_emulator STATIC)
target_include_directories(primer_emulator PUBLIC include)
target_link_libraries(primer_emulator PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${PRIMER_FILESYSTEM_LIBRARY})
set_target_properties(primer_emulator PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PRIMER_EMULATOR_DIR}>")

# Shared libraries link the same code as a shared library, so that a process has one set of devices.
# It has no SONAME, so they record its path. Its symbols have a version, so that the real CUDA
# runtime, which PyTorch may have loaded, does not take the calls.
add_library(primer_emulator_shared SHARED)
target_link_libraries(primer_emulator_shared PRIVATE
  Threads::Threads ${CMAKE_DL_LIBS} ${PRIMER_FILESYSTEM_LIBRARY})
target_link_options(primer_emulator_shared PRIVATE
  "LINKER:-Bsymbolic,--default-symver,-z,defs,-z,nodelete")
set_target_properties(primer_emulator_shared PROPERTIES OUTPUT_NAME primer_emulator NO_SONAME ON
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PRIMER_EMULATOR_DIR}>")

# primer_emulator_layer(NAME OPTIMISATION pattern...) compiles some of its files as one.
function(primer_emulator_layer name optimisation)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(emulator_${name} OBJECT ${sources})
  target_include_directories(emulator_${name} PUBLIC . include
    PRIVATE .. "${common}" "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(emulator_${name} PRIVATE nlohmann_json::nlohmann_json)
  # With no line numbers of its own, a report's search for the student's line passes over it.
  target_compile_options(emulator_${name} PRIVATE ${optimisation} -g0 -fno-stack-protector
    -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math
    -fno-semantic-interposition)
  set_target_properties(emulator_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ${PRIMER_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  primer_enable_warnings(emulator_${name})
  target_sources(primer_emulator PRIVATE $<TARGET_OBJECTS:emulator_${name}>)
  # This one needs libgomp, so a library that uses it takes a copy from the static library.
  if(NOT name STREQUAL openmp)
    target_sources(primer_emulator_shared PRIVATE $<TARGET_OBJECTS:emulator_${name}>)
  endif()
endfunction()

set(fast "-O2;-ftree-vectorize")
primer_emulator_layer(support -O1 ../support/process.cpp "${common}/app/output.cpp")
# A sample has output.cpp too. The linker can leave ours out only if it is an object by itself.
set_target_properties(emulator_support PROPERTIES UNITY_BUILD OFF)
primer_emulator_layer(model -O1 model/*.cpp)
primer_emulator_layer(ptx -O1 ptx/*.cpp)
# A CPU stalls when it loads as one vector the masks that a warp has just stored one by one.
primer_emulator_layer(engine "${fast};-fno-tree-slp-vectorize" engine/*.cpp)
primer_emulator_layer(actions "${fast}" engine/actions/*.cpp)
primer_emulator_layer(arithmetic "${fast}" engine/arithmetic/*.cpp)
primer_emulator_layer(tensor_cores "${fast}" engine/tensor_cores/*.cpp)
primer_emulator_layer(native -O1 native/*.cpp)
primer_emulator_layer(timing -O2 timing/*.cpp)
primer_emulator_layer(api -O1 api/*.cpp)
primer_emulator_layer(libraries -O1 libraries/*.cpp)
primer_emulator_layer(nvidia "${fast}" libraries/nvidia/*.cpp)
primer_emulator_layer(checker -O2 checker/*.cpp)
primer_emulator_layer(hooks -O2 hooks/*.cpp)
primer_emulator_layer(openmp -O1 libraries/openmp/*.cpp)
primer_emulator_layer(report -O1 report/*.cpp)
primer_emulator_layer(debugger -O1 debugger/*.cpp)
primer_emulator_layer(profiler -O2 profiler/*.cpp profiler/page/*.cpp)
include(profiler/page/embed.cmake)
primer_embed_page("${CMAKE_CURRENT_BINARY_DIR}/page_template.inc")

add_subdirectory(driver)

# cmake/PrimerEmulator.cmake installs clang and CCCL.
install(DIRECTORY "${PRIMER_EMULATOR_DIR}" DESTINATION lib/cuda-primer PATTERN nvcc EXCLUDE
  PATTERN precompiled EXCLUDE PATTERN __pycache__ EXCLUDE
  REGEX "/emulator/(llvm|cccl|precompiled)$" EXCLUDE)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/shared.ld" DESTINATION lib/cuda-primer/emulator)
install(PROGRAMS driver/nvcc DESTINATION lib/cuda-primer/emulator/bin)
# A precompiled header works in one place only, so a package cannot hold one.
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "" AND NOT CMAKE_INSTALL_PREFIX MATCHES _CPack_Packages)
    execute_process(COMMAND "${CMAKE_INSTALL_PREFIX}/bin/cpu-nvcc" --prepare)
  endif()]])
