# Cross-compiles for 64-bit ARM boards. JETSON_SYSROOT, if set, names a copy of the board's files.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CUDA_HOST_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

set(libraries /usr/aarch64-linux-gnu)  # the cross compiler's own
if(NOT "$ENV{JETSON_SYSROOT}" STREQUAL "")
  set(libraries "$ENV{JETSON_SYSROOT}")
  set(CMAKE_SYSROOT "$ENV{JETSON_SYSROOT}")
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  set(CMAKE_CUDA_FLAGS_INIT "-Xcompiler=--sysroot=${CMAKE_SYSROOT}")
endif()

# Lets the build run cpu-nvcc and the tests.
find_program(PRIMER_QEMU qemu-aarch64)
if(PRIMER_QEMU)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${PRIMER_QEMU}" -L "${libraries}")
endif()
