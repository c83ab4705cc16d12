# Sets PRIMER_NVCC to the user's choice of nvcc, else to one on PATH or in a usual place.
if(CMAKE_CUDA_COMPILER)
  find_program(PRIMER_NVCC "${CMAKE_CUDA_COMPILER}" NO_CACHE)
elseif(DEFINED ENV{CUDACXX})
  find_program(PRIMER_NVCC "$ENV{CUDACXX}" NO_CACHE)
else()
  file(GLOB versioned_toolkits /usr/local/cuda-*)
  list(SORT versioned_toolkits COMPARE NATURAL ORDER DESCENDING)
  find_program(PRIMER_NVCC nvcc NO_CACHE NO_CMAKE_FIND_ROOT_PATH
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
    PATHS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda /opt/cuda ${versioned_toolkits}
    PATH_SUFFIXES bin)
endif()
