// What a running GPU thread can use: the built-in variables, barriers, fences and address spaces.
#pragma once

#include <stddef.h>

#include "vector_types.h"

// clang-format off
// Each member is a property, so reading it reads a special register.
#define PRIMER_AXIS(axis, source)                            \
    __declspec(property(get = read_##axis)) unsigned axis;   \
    static PRIMER_DEVICE unsigned read_##axis() { return __nvvm_read_ptx_sreg_##source##_##axis(); }
#define PRIMER_BUILT_IN(name, source)                                           \
    struct __##name##_t {                                                       \
        using IsBuiltInVariable = void;                                         \
        PRIMER_AXIS(x, source) PRIMER_AXIS(y, source) PRIMER_AXIS(z, source)    \
        PRIMER_DEVICE operator uint3() const { return {x, y, z}; }              \
        uint3 __roomForSizeof;                                                  \
    };                                                                          \
    constexpr __##name##_t name{};
PRIMER_BUILT_IN(threadIdx, tid)
PRIMER_BUILT_IN(blockIdx, ctaid)
PRIMER_BUILT_IN(blockDim, ntid)
PRIMER_BUILT_IN(gridDim, nctaid)
constexpr int warpSize = 32;

// __syncthreads() is built into clang.
PRIMER_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
PRIMER_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
PRIMER_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
PRIMER_DEVICE void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
PRIMER_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) { __nvvm_barrier_sync_cnt(id, threads); }

PRIMER_DEVICE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
PRIMER_DEVICE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
PRIMER_DEVICE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }

PRIMER_DEVICE void __trap() { asm volatile("trap;" ::: "memory"); }
PRIMER_DEVICE void __brkpt() { asm volatile("brkpt;" ::: "memory"); }
PRIMER_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" :: "r"(nanoseconds) : "memory"); }

// `number` is LLVM's for the address space.
#define PRIMER_SPACE(space, test, builtIn, number)                                          \
    PRIMER_DEVICE unsigned test(const void* address) { return __nvvm_isspacep_##builtIn(address); } \
    PRIMER_DEVICE size_t __cvta_generic_to_##space(const void* address) {                   \
        return (size_t)(const __attribute__((address_space(number))) void*)address;         \
    }                                                                                       \
    PRIMER_DEVICE void* __cvta_##space##_to_generic(size_t address) {                       \
        return (void*)(__attribute__((address_space(number))) void*)address;                \
    }
PRIMER_SPACE(global, __isGlobal, global, 1)
PRIMER_SPACE(shared, __isShared, shared, 3)
PRIMER_SPACE(constant, __isConstant, const, 4)
PRIMER_SPACE(local, __isLocal, local, 5)

// Clusters
#define PRIMER_READ(name) [] { unsigned value; asm("mov.u32 %0, %%" name ";" : "=r"(value)); return value; }()
#define PRIMER_READ_AXES(name) dim3(PRIMER_READ(name ".x"), PRIMER_READ(name ".y"), PRIMER_READ(name ".z"))
PRIMER_DEVICE dim3 __clusterDim() { return PRIMER_READ_AXES("cluster_nctaid"); }
PRIMER_DEVICE dim3 __clusterRelativeBlockIdx() { return PRIMER_READ_AXES("cluster_ctaid"); }
PRIMER_DEVICE dim3 __clusterGridDimInClusters() { return PRIMER_READ_AXES("nclusterid"); }
PRIMER_DEVICE dim3 __clusterIdx() { return PRIMER_READ_AXES("clusterid"); }
PRIMER_DEVICE unsigned __clusterRelativeBlockRank() { return PRIMER_READ("cluster_ctarank"); }
PRIMER_DEVICE unsigned __clusterSizeInBlocks() { return PRIMER_READ("cluster_nctarank"); }
PRIMER_DEVICE unsigned __clusterDimIsSpecified() { return PRIMER_READ("is_explicit_cluster"); }
PRIMER_DEVICE void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
PRIMER_DEVICE void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
PRIMER_DEVICE void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }
PRIMER_DEVICE void __threadfence_cluster() { asm volatile("fence.sc.cluster;" ::: "memory"); }
PRIMER_DEVICE void* __cluster_map_shared_rank(const void* address, unsigned rank) {
    asm("mapa.u64 %0, %0, %1;" : "+l"(address) : "r"(rank));
    return const_cast<void*>(address);
}
PRIMER_DEVICE unsigned __cluster_query_shared_rank(const void* address) {
    unsigned rank;
    asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(address));
    return rank;
}
PRIMER_DEVICE unsigned __isClusterShared(const void* address) {
    unsigned answer;
    asm("{.reg .pred p; isspacep.shared::cluster p, %1; selp.u32 %0, 1, 0, p;}" : "=r"(answer) : "l"(address));
    return answer;
}
PRIMER_DEVICE void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
PRIMER_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }
// clang-format on
