// mbarrier: a barrier in shared memory that counts threads, and also the bytes that TMA delivers.
#pragma once

#include "primer/ptx/guards.cuh"

namespace primer {
namespace ptx {

// It works in phases. A phase ends when all the arrivals and all the expected bytes have come, and
// the next phase then begins. To arrive does not mean to wait: those are separate calls.
class Barrier {
public:
    // One thread calls this. The others need a __syncthreads() before they use the barrier.
    __device__ void init(unsigned arrivals) {
        PRIMER_HOPPER_ASM(
            "mbarrier.init.shared::cta.b64 [%0], %1;\n"
            "fence.mbarrier_init.release.cluster;" ::"r"(address()),
            "r"(arrivals) : "memory");
    }

    __device__ void arrive() {
        PRIMER_HOPPER_ASM("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
    }

    // Arrives, and makes this phase last until TMA has delivered so many more bytes.
    __device__ void arriveAndExpect(unsigned bytes) {
        PRIMER_HOPPER_ASM("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                          "r"(bytes) : "memory");
    }

    // Arrives at the barrier that has the same address in block `rank` of this cluster.
    __device__ void arriveInBlock(unsigned rank) {
        PRIMER_HOPPER_ASM(
            "{\n.reg .b32 remote;\n"
            "mapa.shared::cluster.u32 remote, %0, %1;\n"
            "mbarrier.arrive.shared::cluster.b64 _, [remote];\n}" ::"r"(address()),
            "r"(rank) : "memory");
    }

    // Waits for the end of a phase, counted from 0. The hardware keeps only the lowest bit of that
    // number, so `phase` must be the current phase or the one before it.
    __device__ void wait(unsigned phase) {
        while (!hasEnded(phase)) {
        }
    }

    __device__ uint32_t address() const { return sharedAddress(&state_); }

private:
    __device__ bool hasEnded(unsigned phase) {
        unsigned ended = 0;
        PRIMER_HOPPER_ASM(
            "{\n.reg .pred ended;\n"
            "mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;\n"
            "selp.u32 %0, 1, 0, ended;\n}" : "=r"(ended) : "r"(address()),
            "r"(phase % 2) : "memory");
        return ended != 0;
    }

    uint64_t state_;
};

}  // namespace ptx
}  // namespace primer
