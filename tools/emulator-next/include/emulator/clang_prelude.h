// Lets clang read a program as CUDA with no toolkit, so that cpu-nvcc can ask it which calls cross
// between host and device. Nothing is ever built with this header.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __host__ __attribute__((host))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#define __noinline__

// clang reports a __host__ __device__ function's mistakes only if device code reaches it.
#ifdef PRIMER_REACHABLE_CODE_ONLY
#define __device__ __attribute__((host, device))
#else
#define __device__ __attribute__((device))
#endif

// The few library functions that device code may call. A missing one causes no refusal: it only
// hides a mistake in the same expression.
extern "C" {
__attribute__((device)) int printf(const char* format, ...);
__attribute__((device)) void* malloc(__SIZE_TYPE__ bytes);
__attribute__((device)) void free(void* pointer);
__attribute__((device)) int abs(int value);
}

// clang adds device versions of std::min and std::max, which nvcc lacks. This switches them off.
#define enable_if(...) enable_if(false, "")

// These come first, so that rand(), std::min and their like stay host functions.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <limits>
#if __has_include(<bits/stl_algobase.h>)
#include <bits/stl_algobase.h>
#endif

// Both sides may call whatever the emulator declares, so a new function needs no entry here.
#pragma clang force_cuda_host_device begin
#include <cuda_runtime.h>
#pragma clang force_cuda_host_device end

// clang turns <<<>>> into a call of one of these.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

// A mistake in a branch that only clang takes is no mistake under nvcc.
#ifdef PRIMER_REACHABLE_CODE_ONLY
#undef __clang__
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
