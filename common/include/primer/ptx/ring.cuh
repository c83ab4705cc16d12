// A ring of buffers in shared memory, which one producer thread fills and consumer warps read.
#pragma once

#include "primer/ptx/mbarrier.cuh"

namespace primer {
namespace ptx {

// Both sides count their turns from 0. Turn t uses stage t % kStages, in phase t / kStages of that
// stage's two barriers. If the kBlocks blocks of a cluster fill each other's rings, a stage is
// empty only when the consumers of all those blocks have released it.
template <typename Stage, unsigned kStages, unsigned kBlocks = 1>
class Ring {
public:
    // One thread calls this. The others need a __syncthreads() before they use the ring.
    __device__ void init(unsigned consumerWarps) {
        for (unsigned i = 0; i < kStages; ++i) {
            filled_[i].init(1);
            emptied_[i].init(consumerWarps * kBlocks);
        }
    }

    // For the producer: waits until the consumers have finished with the stage's last contents.
    // The producer must then have TMA write all of it, and report to filled(turn).
    __device__ Stage& startFilling(unsigned turn) {
        if (turn >= kStages) emptied(turn).wait(turn / kStages - 1);
        filled(turn).arriveAndExpect(sizeof(Stage));
        return stages_[turn % kStages];
    }

    // For consumers.
    __device__ Stage& waitUntilFilled(unsigned turn) {
        filled(turn).wait(turn / kStages);
        return stages_[turn % kStages];
    }

    // Each consumer warp calls this when it has finished reading the stage.
    __device__ void release(unsigned turn) {
        const unsigned lane = threadIdx.x % 32;
        if (kBlocks == 1 && lane == 0) emptied(turn).arrive();
        if (kBlocks > 1 && lane < kBlocks) emptied(turn).arriveInBlock(lane);
    }

    __device__ Barrier& filled(unsigned turn) { return filled_[turn % kStages]; }

private:
    __device__ Barrier& emptied(unsigned turn) { return emptied_[turn % kStages]; }

    Stage stages_[kStages];
    Barrier filled_[kStages];
    Barrier emptied_[kStages];
};

}  // namespace ptx
}  // namespace primer
