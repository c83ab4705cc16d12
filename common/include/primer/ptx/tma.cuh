// TMA, the Tensor Memory Accelerator: one thread asks it to copy a whole box of a matrix. In PTX it
// is cp.async.bulk.tensor. A box is named by its first element, and the column comes first.
//
// A box may hang over the edges of the matrix. A load gets zeros there. A store writes nothing
// there, except that it completes the last 16 bytes of a row.
#pragma once

#include "primer/ptx/mbarrier.cuh"
#include "primer/ptx/tensor_map.hpp"

namespace primer {
namespace ptx {

// clang-format off

// True in one lane of the warp, all of which must call it. Unlike a test of threadIdx.x, it shows the
// compiler that one thread is left, so it can keep TMA's operands in the warp's uniform registers.
inline __device__ bool electSync() {
    unsigned elected = 0;
    PRIMER_HOPPER_ASM("{\n.reg .pred elected;\nelect.sync _|elected, 0xffffffff;\n"
                      "selp.u32 %0, 1, 0, elected;\n}" : "=r"(elected));
    return elected != 0;
}

// Starts a copy to shared memory. `barrier` counts its bytes as they arrive.
inline __device__ void tmaLoad(void* shared, const CUtensorMap& map, uint64_t* barrier,
                               int column, int row, int layer = 0) {
    PRIMER_HOPPER_ASM(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3, %4}], [%5];"
        :: "r"(sharedAddress(shared)), "l"(&map), "r"(column), "r"(row), "r"(layer),
           "r"(sharedAddress(barrier)) : "memory");
}

// The same, but the box is read once and delivered to each block of the cluster whose bit is set in
// `blockMask`. It goes to the same address in each, and is counted by each block's own barrier.
inline __device__ void tmaLoadMulticast(void* shared, const CUtensorMap& map, uint64_t* barrier,
                                        uint16_t blockMask, int column, int row, int layer = 0) {
    PRIMER_HOPPER_ASM(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;"
        :: "r"(sharedAddress(shared)), "l"(&map), "r"(column), "r"(row), "r"(layer),
           "r"(sharedAddress(barrier)), "h"(blockMask) : "memory");
}

// Starts a copy to global memory.
inline __device__ void tmaStore(const void* shared, const CUtensorMap& map,
                                int column, int row, int layer = 0) {
    PRIMER_HOPPER_ASM(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2, %3, %4}], [%0];"
        :: "r"(sharedAddress(shared)), "l"(&map), "r"(column), "r"(row), "r"(layer) : "memory");
}

// Starts to bring plain bytes into the L2 cache. Both arguments must be multiples of 16.
inline __device__ void cpAsyncBulkPrefetchL2(const void* global, unsigned bytes) {
    PRIMER_HOPPER_ASM("cp.async.bulk.prefetch.L2.global [%0], %1;"
                      :: "l"(global), "r"(bytes) : "memory");
}

// Makes one group of the TMA stores that this thread has started since the last call.
inline __device__ void cpAsyncBulkCommitGroup() {
    PRIMER_HOPPER_ASM("cp.async.bulk.commit_group;" ::: "memory");
}

// Waits until at most the newest kPending groups of this thread are still reading shared memory.
template <int kPending>
__device__ void cpAsyncBulkWaitGroupRead() {
    PRIMER_HOPPER_ASM("cp.async.bulk.wait_group.read %0;" :: "n"(kPending) : "memory");
}

// TMA and wgmma reach shared memory by another path than ordinary stores do: the async proxy. A
// thread calls this after it has written something for them, and before it hands that over.
inline __device__ void fenceProxyAsync() {
    PRIMER_HOPPER_ASM("fence.proxy.async.shared::cta;" ::: "memory");
}

// Starts to fetch a tensor map into TMA's cache, so that the first copy waits less for it.
inline __device__ void prefetchTensorMap(const CUtensorMap& map) {
    PRIMER_HOPPER_ASM("prefetch.tensormap [%0];" :: "l"(&map) : "memory");
}

// clang-format on

}  // namespace ptx
}  // namespace primer
