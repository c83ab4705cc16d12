// Stands in for the CUDA Toolkit's header of the same name. It is C++11, as old course code is.
#pragma once

// The real header brings these in, and programs rely on that.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

#include "emulator/api.h"
#include "emulator/api_overloads.h"
#include "emulator/graph_api.h"
#include "emulator/texture_api.h"
#include "emulator/vector_types.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
// Programs test these to learn whether the real headers were included.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline

#ifdef __CUDACC__
// __global__, __device__ and the rest are not macros here: the rewriter looks for them.
#include "emulator/atomics.h"
#include "emulator/checks.h"
#include "emulator/inline_ptx.h"
#include "emulator/intrinsics.h"
#include "emulator/kernel.h"
#include "emulator/launch.h"
#include "emulator/maskless_warp.h"
#include "emulator/texture_reads.h"
#include "emulator/variables.h"
#include "emulator/warp.h"
#else
#define __host__
#define __device__
#define __global__
#endif
// NOLINTEND(bugprone-reserved-identifier)
