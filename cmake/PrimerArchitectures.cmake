# Chooses the GPU architectures to compile for. CMake's own `native` needs 3.24 and a GPU.

# The architectures that `nvcc`, a program with any flags, can build machine code for, oldest first.
function(primer_supported_architectures nvcc result)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE text ERROR_QUIET)
  if(NOT text MATCHES "sm_")
    # CUDA 10.2 names them only in its help.
    execute_process(COMMAND ${nvcc} --help OUTPUT_VARIABLE text ERROR_QUIET)
  endif()
  string(REGEX MATCHALL "sm_[0-9]+" names "${text}")
  list(TRANSFORM names REPLACE "sm_" "")
  list(REMOVE_DUPLICATES names)
  list(SORT names COMPARE NATURAL)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# The architectures of this machine's GPUs; empty if it has none, or if the build is for another.
function(primer_present_architectures nvcc result)
  set(found "")
  if(NOT CMAKE_CROSSCOMPILING)
    set(probe "${PROJECT_BINARY_DIR}/CMakeFiles/list_gpus${CMAKE_EXECUTABLE_SUFFIX}")
    if(CMAKE_CUDA_HOST_COMPILER)
      set(host_compiler -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
    elseif(MSVC)
      set(host_compiler -ccbin "${CMAKE_CXX_COMPILER}")  # cl.exe is usually not on PATH
    endif()
    execute_process(
      COMMAND ${nvcc} ${host_compiler} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_gpus.cpp"
              -o "${probe}"
      OUTPUT_QUIET ERROR_QUIET)
    execute_process(COMMAND "${probe}" OUTPUT_VARIABLE text ERROR_QUIET TIMEOUT 30)
    string(REGEX MATCHALL "[0-9]+" found "${text}")
    list(REMOVE_DUPLICATES found)
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Machine code for each GPU present, else for all that are supported, plus PTX for the newest.
function(primer_choose_architectures supported present result)
  set(chosen "${present}")
  foreach(architecture IN LISTS present)
    if(NOT architecture IN_LIST supported)
      list(JOIN supported ", " names)
      message(WARNING "This nvcc cannot build machine code for this machine's sm_${architecture} GPU. "
                      "It supports ${names}. A newer GPU can run the PTX instead, but an older GPU "
                      "needs an older toolkit.")
      set(chosen "")
    endif()
  endforeach()
  if(NOT chosen)
    set(chosen "${supported}")
  endif()
  list(SORT chosen COMPARE NATURAL)
  list(POP_BACK chosen newest)
  list(TRANSFORM chosen APPEND "-real")
  list(APPEND chosen ${newest})
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# Drops the architectures that have no tensor cores, and gives sm_90 Hopper's own instructions. Those
# need the target 90a, whose code runs on no later GPU, so any PTX stays plain 90.
function(primer_tensor_core_architectures architectures result)
  set(chosen "")
  foreach(architecture IN LISTS architectures)
    if(architecture STREQUAL "90")
      list(APPEND chosen 90a-real 90-virtual)
    elseif(architecture STREQUAL "90-real")
      list(APPEND chosen 90a-real)
    elseif(NOT architecture MATCHES "^[1-6][0-9](-|$)")
      list(APPEND chosen ${architecture})
    endif()
  endforeach()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
