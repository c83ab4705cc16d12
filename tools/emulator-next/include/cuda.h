// Stands in for the driver API's header. Most programs that include it use only the runtime API.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#include "emulator/library_calls.h"

// NOLINTBEGIN(readability-identifier-naming)
#define PRIMER_DRIVER_API PRIMER_MISSING("the emulator does not support the driver API") int
#define CUcontext PRIMER_DRIVER_API
#define CUdevice PRIMER_DRIVER_API
#define CUdeviceptr PRIMER_DRIVER_API
#define CUmodule PRIMER_DRIVER_API
#define CUresult PRIMER_DRIVER_API
#define cuInit PRIMER_DRIVER_API
// NOLINTEND(readability-identifier-naming)
