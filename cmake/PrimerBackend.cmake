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

# A CUDA build includes the emulator too where it can, for its checker.
find_library(PRIMER_BOOST_CONTEXT libboost_context.a)
find_path(PRIMER_BOOST_INCLUDE_DIR boost/context/fiber.hpp)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND PRIMER_BOOST_CONTEXT AND PRIMER_BOOST_INCLUDE_DIR)
  set(PRIMER_HAS_EMULATOR ON)
endif()
if(PRIMER_NEXT_EMULATOR)
  include(PrimerEmulator)
endif()

if(PRIMER_BACKEND STREQUAL cuda)
  include(PrimerCuda)
elseif(NOT PRIMER_BACKEND STREQUAL cpu)
  message(FATAL_ERROR "PRIMER_BACKEND is '${PRIMER_BACKEND}'; it must be cuda or cpu.")
elseif(PRIMER_DOCTOR_ONLY)
  set(PRIMER_HAS_EMULATOR OFF)
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(FATAL_ERROR "The emulator needs Linux. On Windows, use WSL.")
elseif(NOT PRIMER_HAS_EMULATOR)
  message(FATAL_ERROR
    "The emulator needs Boost.Context's static library, which was not found. On Debian and Ubuntu, "
    "./quickstart downloads it, with or without root access. On other systems, unpack Boost's source "
    "from https://www.boost.org, and run these commands in its folder. They need no root access.\n"
    "  ./bootstrap.sh --with-libraries=context --prefix=$HOME/boost\n"
    "  ./b2 link=static install\n"
    "  export CMAKE_PREFIX_PATH=$HOME/boost\n"
    "Then run ./quickstart again, in the same shell.")
else()
  message(STATUS "Kernels will run on the CPU emulator")
endif()
