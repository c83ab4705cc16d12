# Finds or downloads what cpu-nvcc needs: clang with LLVM's opt and llc, and CCCL's headers.
# Sets PRIMER_LLVM_DIR, PRIMER_CCCL_DIR and either PRIMER_HAS_EMULATOR or PRIMER_EMULATOR_LACKS.
include(PrimerConda)

string(COMPARE EQUAL "${PRIMER_BACKEND}" cpu is_emulated)
option(PRIMER_EMULATOR_DOWNLOADS "Download clang and CCCL if they are missing" ${is_emulated})
set(PRIMER_CONDA_FORGE https://conda.anaconda.org/conda-forge CACHE STRING "Or a mirror of it")

# The folder whose bin/ has the given clang++, opt and llc, if they are version 19 or newer.
function(primer_llvm_of clang result)
  find_program(program "${clang}" NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  execute_process(COMMAND "${program}" -dumpversion OUTPUT_VARIABLE version ERROR_QUIET)
  file(REAL_PATH "${program}" program)
  cmake_path(GET program PARENT_PATH bin)
  if(version VERSION_GREATER_EQUAL 19 AND EXISTS "${bin}/opt" AND EXISTS "${bin}/llc")
    cmake_path(GET bin PARENT_PATH folder)
    set(${result} "${folder}" PARENT_SCOPE)
  endif()
endfunction()

get_filename_component(private_llvm "${PRIMER_PACKAGES_DIR}/llvm-19" REALPATH)
if(NOT "$ENV{PRIMER_CLANG}" STREQUAL "")
  primer_llvm_of("$ENV{PRIMER_CLANG}" PRIMER_LLVM_DIR)
  if(NOT PRIMER_LLVM_DIR)
    message(FATAL_ERROR "PRIMER_CLANG is '$ENV{PRIMER_CLANG}'. It must name clang++ 19 or newer, "
      "with LLVM's opt and llc in the same folder.")
  endif()
endif()
foreach(suffix -19 -20 -21 -22 "")
  if(NOT PRIMER_LLVM_DIR)
    primer_llvm_of(clang++${suffix} PRIMER_LLVM_DIR)
  endif()
endforeach()
if(NOT PRIMER_LLVM_DIR)
  if(PRIMER_EMULATOR_DOWNLOADS AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND
     NOT EXISTS "${private_llvm}")
    message(STATUS "clang 19 is not installed, so a copy (100 MB) goes into ${private_llvm}")
    primer_unpack_conda_packages("${private_llvm}" PACKAGES ${PRIMER_LLVM_PACKAGES}
      PATTERNS bin/clang-19 bin/llc-19 bin/opt-19 lib/clang lib/*.so.*)
    foreach(tool llc opt)
      file(CREATE_LINK ${tool}-19 "${private_llvm}/bin/${tool}" SYMBOLIC)
    endforeach()
    file(CREATE_LINK clang-19 "${private_llvm}/bin/clang++" SYMBOLIC)
  endif()
  primer_llvm_of("${private_llvm}/bin/clang++" PRIMER_LLVM_DIR)
endif()

set(private_cccl "${PRIMER_PACKAGES_DIR}/cccl-3.1.4")
set(PRIMER_CCCL_DIR "${private_cccl}/include/cccl")
if(PRIMER_EMULATOR_DOWNLOADS)
  primer_unpack_conda_packages("${private_cccl}" PACKAGES ${PRIMER_CCCL_PACKAGES}
    PATTERNS include)
endif()

if(NOT PRIMER_LLVM_DIR)
  string(CONCAT PRIMER_EMULATOR_LACKS "The emulator needs clang 19 or newer, with LLVM's opt and llc. "
    "See 'clang and CCCL' in docs/install.md.")
elseif(NOT EXISTS "${PRIMER_CCCL_DIR}")
  set(PRIMER_EMULATOR_LACKS "The emulator needs CCCL. See 'clang and CCCL' in docs/install.md.")
else()
  set(PRIMER_HAS_EMULATOR ON)
  message(STATUS "The emulator uses the clang in ${PRIMER_LLVM_DIR}")
  # The build folder has links, and an installation has copies of what was downloaded.
  set(folder lib/cuda-primer/emulator)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${PRIMER_LLVM_DIR}" "${PROJECT_BINARY_DIR}/${folder}/llvm" SYMBOLIC)
  file(CREATE_LINK "${PRIMER_CCCL_DIR}" "${PROJECT_BINARY_DIR}/${folder}/cccl" SYMBOLIC)
  install(DIRECTORY "${PRIMER_CCCL_DIR}" "${private_cccl}/licenses" DESTINATION ${folder})
  if(PRIMER_LLVM_DIR STREQUAL private_llvm)
    install(DIRECTORY "${private_llvm}/" DESTINATION ${folder}/llvm USE_SOURCE_PERMISSIONS)
  endif()
endif()
