// __global__, __device__ and the other words that CUDA adds to C++.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
#ifdef __CUDA_ARCH__
// cpu-nvcc reads the notes, to apply nvcc's rules.
#define __device__ __attribute__((device, annotate("device")))
#define __constant__ __attribute__((constant, annotate("constant")))
#define __cluster_dims__(...) __attribute__((annotate("cluster", ##__VA_ARGS__)))
#define __grid_constant__ __attribute__((annotate("grid_constant")))
#elif defined(__CUDACC__)
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#endif
#ifdef __CUDACC__
#define __host__ __attribute__((host))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((device, section("primer_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ __inline__ __attribute__((always_inline))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __forceinline__ inline
#endif
#ifndef __CUDA_ARCH__
#define __cluster_dims__(...)
#define __grid_constant__
#endif
#define CUTLASS_GRID_CONSTANT __grid_constant__  // CUTLASS leaves it out for clang
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __inline_hint__
#define __maxnreg__(count)
// NOLINTEND(bugprone-reserved-identifier)

// Our wrappers are inlined even without optimisation, so that a report names the caller's line.
#define PRIMER_INLINE inline __attribute__((always_inline))
#define PRIMER_DEVICE __device__ PRIMER_INLINE
#define PRIMER_HOST_DEVICE __host__ __device__ PRIMER_INLINE
