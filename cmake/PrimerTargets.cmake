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
    target_precompile_headers(${target} PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)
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

# Adds sources, .cu files among them, to a target.
function(primer_target_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PUBLIC primer::common)
  # Both let the sanitizer and the profiler name a source line; -G also lets cuda-gdb step.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<CONFIG:Debug>,-G,-lineinfo>>")
  primer_enable_warnings(${target})
endfunction()

# primer_add_sample(NAME [KERNELS file.cu...] [HOST file.cpp...])
# Builds the program NAME from main.cpp. The rest goes into libraries that the tests link too:
# NAME_kernels and NAME_host. A minimal.cu in the folder becomes the program NAME-minimal.
function(primer_add_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 sample "" "" "KERNELS;HOST")
  add_executable(${name} main.cpp)
  primer_use_program_headers(${name})
  target_link_libraries(${name} PRIVATE primer_app)
  if(sample_KERNELS)
    add_library(${name}_kernels STATIC)
    primer_target_sources(${name}_kernels ${sample_KERNELS})
    target_link_libraries(${name} PRIVATE ${name}_kernels)
  endif()
  if(sample_HOST)
    add_library(${name}_host STATIC ${sample_HOST})
    target_link_libraries(${name}_host PUBLIC primer_app)
    primer_use_program_headers(${name}_host)
    if(sample_KERNELS)
      target_link_libraries(${name}_host PUBLIC ${name}_kernels)
    endif()
    target_link_libraries(${name} PRIVATE ${name}_host)
  endif()
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/minimal.cu")
    add_executable(${name}-minimal)
    primer_target_sources(${name}-minimal minimal.cu)
  endif()
endfunction()
