// Stands in for the CUDA Toolkit's header of the same name.
#pragma once

#include <cuda_runtime.h>

// The real header brings these in, and programs rely on that.
#include <float.h>
#include <stdint.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>

#ifdef __CUDACC__
#include "emulator/tile_groups.h"
#endif

namespace cooperative_groups {}
