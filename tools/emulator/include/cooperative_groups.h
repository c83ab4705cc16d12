// Stands in for the CUDA Toolkit's header of the same name.
#pragma once

#include <cuda_runtime.h>

#ifdef __CUDACC__
#include "emulator/block_groups.h"
#include "emulator/lane_groups.h"
#endif

namespace cooperative_groups {}
