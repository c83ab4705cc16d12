# The functions that define this project's targets.

function(primer_enable_warnings target)
  if(MSVC)
    set(warnings /W3 /utf-8 $<$<BOOL:${PRIMER_WARNINGS_AS_ERRORS}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
  else()
    set(warnings -Wall -Wextra -Wshadow $<$<BOOL:${PRIMER_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=$<JOIN:${warnings},$<COMMA>>>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${PRIMER_WARNINGS_AS_ERRORS}>>:-Werror=all-warnings>")
endfunction()

# Every file that includes CLI11 or JSON costs seconds to compile. So targets that use them share
# a precompiled header, compile their files as one, and optimise only what CPU references need.
function(primer_use_program_headers target)
  if(target STREQUAL primer_headers)
    target_precompile_headers(${target} PRIVATE <CLI/App.hpp> <nlohmann/json.hpp>)
  else()
    target_precompile_headers(${target} REUSE_FROM primer_headers)
  endif()
  target_link_libraries(${target} PUBLIC CLI11::CLI11 nlohmann_json::nlohmann_json)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${PRIMER_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0 OPTIMIZE_DEPENDENCIES ON)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1;-ftree-vectorize>")
  endif()
  primer_enable_warnings(${target})
endfunction()

# Compiles a .cu file with cpu-nvcc, and adds the object to a target.
function(primer_emulate_source target source flags)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source STEM stem)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.${stem}.o")
  add_custom_command(OUTPUT "${object}" DEPENDS "${source}" cpu-nvcc
    DEPFILE "${object}.d"
    COMMAND cpu-nvcc ${flags} -std=c++14 $<$<CONFIG:Debug>:-G>
            -Xcompiler -Wall,-Wextra$<$<BOOL:${PRIMER_WARNINGS_AS_ERRORS}>:,-Werror>
            -I "${PROJECT_SOURCE_DIR}/common/include" -MD -MF "${object}.d"
            -c "${source}" -o "${object}"
    COMMENT "Building ${stem}.cu for the emulator ${flags}" VERBATIM COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE "${object}")
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

# primer_target_kernels(TARGET [CHECKED] file.cu...)
# CHECKED turns on the emulator's checker.
function(primer_target_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 kernels CHECKED "" "")
  target_link_libraries(${target} PUBLIC primer::common)
  if(PRIMER_BACKEND STREQUAL cpu)
    separate_arguments(flags UNIX_COMMAND "${PRIMER_EMULATOR_FLAGS}")
    if(kernels_CHECKED)
      list(APPEND flags --check)
    endif()
    foreach(source IN LISTS kernels_UNPARSED_ARGUMENTS)
      primer_emulate_source(${target} ${source} "${flags}")
    endforeach()
    return()
  endif()
  target_sources(${target} PRIVATE ${kernels_UNPARSED_ARGUMENTS})
  # Both let the sanitizer and the profiler name a source line; -G also lets cuda-gdb step.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<CONFIG:Debug>,-G,-lineinfo>>")
  primer_enable_warnings(${target})
endfunction()

# primer_add_sample(NAME [KERNELS file.cu...] [HOST file.cpp...] [NO_PROGRAM] [TENSOR_CORES]
#                   [DESTINATION folder])
# Builds the program NAME from main.cpp. The rest goes into libraries that the tests link too:
# NAME_kernels and NAME_host. A minimal.cu in the folder becomes the program NAME-minimal.
# A sample that needs TENSOR_CORES is left out, with a note, where they cannot be compiled for.
# The program is installed into DESTINATION, which is bin by default.
function(primer_add_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 sample "NO_PROGRAM;TENSOR_CORES" DESTINATION "KERNELS;HOST")
  if(sample_TENSOR_CORES AND PRIMER_BACKEND STREQUAL cpu)
    string(PREPEND PRIMER_EMULATOR_FLAGS "-arch=sm_90a ")
  elseif(sample_TENSOR_CORES)
    # Targets that this function adds take their architectures from this variable.
    primer_tensor_core_architectures("${CMAKE_CUDA_ARCHITECTURES}" CMAKE_CUDA_ARCHITECTURES)
    if(CMAKE_CUDA_ARCHITECTURES STREQUAL "" OR CUDAToolkit_VERSION VERSION_LESS 12.0)
      message(STATUS "${name} is left out: it needs CUDA 12 and compute capability 7.0, or newer")
      return()
    endif()
  endif()
  set(libraries primer_app)
  if(sample_KERNELS)
    add_library(${name}_kernels STATIC)
    primer_target_kernels(${name}_kernels ${sample_KERNELS})
    list(APPEND libraries ${name}_kernels)
    if(PRIMER_BACKEND STREQUAL cpu)
      add_library(${name}_checked_kernels STATIC EXCLUDE_FROM_ALL)
      primer_target_kernels(${name}_checked_kernels CHECKED ${sample_KERNELS})
    endif()
  endif()
  if(sample_NO_PROGRAM)
    return()
  endif()
  if(sample_HOST)
    add_library(${name}_host STATIC ${sample_HOST})
    target_link_libraries(${name}_host PUBLIC ${libraries})
    primer_use_program_headers(${name}_host)
    set(libraries ${name}_host)
  endif()
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE ${libraries})
  primer_use_program_headers(${name})
  if(NOT sample_DESTINATION)
    set(sample_DESTINATION bin)
  endif()
  install(TARGETS ${name} DESTINATION ${sample_DESTINATION})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/minimal.cu")
    add_executable(${name}-minimal)
    primer_target_kernels(${name}-minimal minimal.cu)
  endif()
endfunction()
