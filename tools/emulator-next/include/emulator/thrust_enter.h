// Comes before Thrust's headers, and makes the compiler look like a plain C++ compiler to them.
// thrust_leave.h undoes this.
#include <cuda_runtime.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDA__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__host__")
#pragma push_macro("__device__")
#undef __CUDACC__
#undef __CUDA__
#undef __CUDA_ARCH__
#undef __NVCC__
#undef __host__
#undef __device__
#define __host__
#define __device__
// NOLINTEND(bugprone-reserved-identifier)

// With CUDA 13, it would need that version's new vector types.
#pragma push_macro("CUDART_VERSION")
#undef CUDART_VERSION
#define CUDART_VERSION 12080

// Its support for 16-bit floats needs NVIDIA's own headers.
#ifndef CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_FP16_SUPPORT
#endif

#define PRIMER_IN_THRUST
