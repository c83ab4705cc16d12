// TMA, the Tensor Memory Accelerator: one thread asks it to copy a whole box of a matrix. A box may
// hang over the edges of the matrix. A load gets zeros there. A store writes nothing there, except
// that it completes the last 16 bytes of a row.
#pragma once

#include "primer/ptx/mbarrier.cuh"
#include "primer/ptx/tensor_map.hpp"

namespace primer {
namespace ptx {

// The top left corner of a box.
struct Corner {
    int row;
    int column;
    int layer = 0;
};

// Starts a copy to shared memory. `barrier` counts its bytes as they arrive.
inline __device__ void loadBox(void* shared, const CUtensorMap& map, Corner at, Barrier& barrier) {
    PRIMER_HOPPER_ASM(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(sharedAddress(shared)),
        "l"(&map), "r"(at.column), "r"(at.row), "r"(at.layer), "r"(barrier.address()) : "memory");
}

// The same, but the box is read once and delivered to each of the first `blocks` blocks of the
// cluster. It goes to the same address in each, and is counted by each block's own barrier.
inline __device__ void multicastBox(void* shared, const CUtensorMap& map, Corner at,
                                    Barrier& barrier, int blocks) {
    PRIMER_HOPPER_ASM(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(sharedAddress(shared)),
        "l"(&map), "r"(at.column), "r"(at.row), "r"(at.layer), "r"(barrier.address()),
        "h"(static_cast<uint16_t>((1 << blocks) - 1)) : "memory");
}

// TMA and wgmma reach shared memory by another path than ordinary stores do. A thread calls this
// after it has written something for them to read, and before the barrier that hands it over.
inline __device__ void fenceSharedWrites() {
    PRIMER_HOPPER_ASM("fence.proxy.async.shared::cta;" :: : "memory");
}

// Starts a copy to global memory.
inline __device__ void storeBox(const void* shared, const CUtensorMap& map, Corner at) {
    PRIMER_HOPPER_ASM(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2, %3, %4}], [%0];\n"
        "cp.async.bulk.commit_group;" ::"r"(sharedAddress(shared)),
        "l"(&map), "r"(at.column), "r"(at.row), "r"(at.layer) : "memory");
}

// Waits until at most the newest kPending stores of this thread are still reading shared memory.
template <int kPending>
__device__ void waitForStores() {
    PRIMER_HOPPER_ASM("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

}  // namespace ptx
}  // namespace primer
