// Stands in for the driver API's header. Most programs that include it use only the runtime API.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

using CUdevice = int;
using CUcontext = struct CUctx_st*;

#define PRIMER_DRIVER_API PRIMER_MISSING("the emulator does not support the driver API") int
#define CUdeviceptr PRIMER_DRIVER_API
#define CUmodule PRIMER_DRIVER_API
#define CUresult PRIMER_DRIVER_API
#define cuCtxCreate PRIMER_DRIVER_API
#define cuDeviceGet PRIMER_DRIVER_API
#define cuInit PRIMER_DRIVER_API
