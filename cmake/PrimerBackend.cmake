# Decides whether kernels run on a GPU (cuda) or on the emulator (cpu), and what that needs.
include(PrimerFindNvcc)

if(PRIMER_NVCC OR CMAKE_VS_PLATFORM_TOOLSET_CUDA)
  set(default_backend cuda)
else()
  set(default_backend cpu)
endif()
set(PRIMER_BACKEND ${default_backend} CACHE STRING "Where kernels run: cuda or cpu")
set_property(CACHE PRIMER_BACKEND PROPERTY STRINGS cuda cpu)

set(PRIMER_EMULATOR_FLAGS "" CACHE STRING "cpu-nvcc's flags for the samples: --check or --profile")

# What the system lacks is unpacked here, once for all build folders. Installed things are preferred.
set(PRIMER_PACKAGES_DIR "${PROJECT_SOURCE_DIR}/build/packages" CACHE PATH "Where downloads are kept")
list(APPEND CMAKE_SYSTEM_PREFIX_PATH "${PRIMER_PACKAGES_DIR}/usr")

if(PRIMER_BACKEND STREQUAL cuda)
  include(PrimerCuda)
elseif(NOT PRIMER_BACKEND STREQUAL cpu)
  message(FATAL_ERROR "PRIMER_BACKEND is '${PRIMER_BACKEND}'; it must be cuda or cpu.")
endif()

# A CUDA build includes the emulator too where it can, for its checker.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT PRIMER_DOCTOR_ONLY AND NOT CMAKE_CROSSCOMPILING)
  include(PrimerEmulator)
endif()

if(PRIMER_BACKEND STREQUAL cuda OR PRIMER_DOCTOR_ONLY)
  return()
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(FATAL_ERROR "The emulator needs Linux. On Windows, use WSL.")
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "The emulator cannot be cross-compiled, because the build runs cpu-nvcc.")
elseif(NOT PRIMER_HAS_EMULATOR)
  message(FATAL_ERROR "${PRIMER_EMULATOR_LACKS}")
endif()
message(STATUS "Kernels will run on the CPU emulator")
