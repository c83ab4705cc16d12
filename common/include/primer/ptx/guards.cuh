// Lets one file compile for every GPU. Where the target lacks an instruction, the macro for its set
// stops the kernel instead. Ask whyUnavailable (availability.cuh) before you launch such a kernel.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 750
#define PRIMER_TURING_ASM(...) asm volatile(__VA_ARGS__)
#else
#define PRIMER_TURING_ASM(...) __trap()
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define PRIMER_AMPERE_ASM(...) asm volatile(__VA_ARGS__)
#else
#define PRIMER_AMPERE_ASM(...) __trap()
#endif

// nvcc defines this name for the target sm_90a, and not for plain sm_90.
#if !defined(__CUDA_ARCH__) || defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define PRIMER_HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define PRIMER_HOPPER_ASM(...) __trap()
#endif

namespace primer {
namespace ptx {

// PTX names a place in shared memory by a 32-bit offset, not by a pointer.
inline __device__ uint32_t sharedAddress(const void* pointer) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

}  // namespace ptx
}  // namespace primer
