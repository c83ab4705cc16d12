# Finds nvcc. Sets PRIMER_NVCC to the program, and PRIMER_NVCC_FLAGS to any flags given with it.

# Where to look, in order, unless CMAKE_CUDA_COMPILER or CUDACXX names the compiler. A word is an
# environment variable, and * stands for a version, newest first. CUDA Primer's tools use this list too.
set(PRIMER_NVCC_PLACES
  CUDAToolkit_ROOT PATH CUDA_PATH CUDA_HOME /usr/local/cuda /opt/cuda /usr/local/cuda-* /opt/cuda-*)

function(primer_nvcc_folders result)
  list(TRANSFORM CUDAToolkit_ROOT APPEND /bin OUTPUT_VARIABLE folders)  # as in -DCUDAToolkit_ROOT=
  foreach(place IN LISTS PRIMER_NVCC_PLACES)
    if(place MATCHES "^PATH$")
      list(APPEND folders ENV PATH)
    elseif(place MATCHES "^/")
      file(GLOB matches "${place}/bin")
      list(SORT matches COMPARE NATURAL ORDER DESCENDING)
      list(APPEND folders ${matches})
    elseif(NOT "$ENV{${place}}" STREQUAL "")
      list(APPEND folders "$ENV{${place}}/bin")
    endif()
  endforeach()
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

function(primer_find_nvcc)
  string(STRIP "$ENV{CUDACXX}" cudacxx)
  set(flags "")
  if(CMAKE_CUDA_COMPILER)
    # It may be a list of the program and its flags. CMake keeps CUDACXX's flags in ..._ARG1.
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_COMPILER_ARG1}")
    list(PREPEND flags ${CMAKE_CUDA_COMPILER})
    list(POP_FRONT flags name)
  elseif(cudacxx)
    get_filename_component(name "${cudacxx}" PROGRAM PROGRAM_ARGS flag_text)
    separate_arguments(flags NATIVE_COMMAND "${flag_text}")
  else()
    set(name nvcc)
    primer_nvcc_folders(folders)
  endif()
  find_program(primer_found_nvcc NAMES "${name}" HINTS ${folders} NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  set(PRIMER_NVCC "${primer_found_nvcc}" PARENT_SCOPE)
  set(PRIMER_NVCC_FLAGS "${flags}" PARENT_SCOPE)
endfunction()

# Makes the next enable_language(CUDA) use the nvcc that was found.
function(primer_use_found_nvcc)
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    return()  # It takes the toolkit from its own toolset, which `cmake -T cuda=12.8` chooses.
  endif()
  string(STRIP "$ENV{CUDACXX}" cudacxx)
  if(NOT PRIMER_NVCC AND (CMAKE_CUDA_COMPILER OR cudacxx))
    message(FATAL_ERROR "The CUDA compiler that you named was not found. CMAKE_CUDA_COMPILER is "
                        "'${CMAKE_CUDA_COMPILER}', and CUDACXX is '${cudacxx}'.")
  elseif(NOT PRIMER_NVCC)
    message(FATAL_ERROR "nvcc was not found. Install the CUDA Toolkit, or name its compiler with "
                        "-DCMAKE_CUDA_COMPILER=/path/to/nvcc. With no GPU, use the emulator.")
  elseif(NOT cudacxx)
    # CMake reads CUDACXX by itself, and would drop its flags if this were set.
    set(CMAKE_CUDA_COMPILER "${PRIMER_NVCC}" CACHE FILEPATH "The CUDA compiler")
  endif()
endfunction()

primer_find_nvcc()
