// Clusters: blocks that run at the same time on neighbouring multiprocessors, and can reach each
// other's shared memory.
#pragma once

#include "primer/ptx/guards.cuh"

// Goes before a kernel's name. Targets older than Hopper refuse the attribute.
#if defined(__NVCC__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
#define PRIMER_CLUSTER_OF(blocks) __cluster_dims__(blocks, 1, 1)
#else
#define PRIMER_CLUSTER_OF(blocks)
#endif

namespace primer {
namespace ptx {

// Like __syncthreads(), for all the threads of the cluster.
inline __device__ void syncCluster() {
    PRIMER_HOPPER_ASM("barrier.cluster.arrive;\nbarrier.cluster.wait;" :: : "memory");
}

}  // namespace ptx
}  // namespace primer
