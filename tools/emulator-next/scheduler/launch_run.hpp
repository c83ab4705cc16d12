// What the cores that work on one launch share.
#pragma once

#include <atomic>
#include <cstdint>

#include "model/running.hpp"
#include "scheduler/block_order.hpp"

namespace primer::emulator {

struct LaunchRun {
    const Operation& operation;
    const Grid& grid;
    BlockOrder order;
    bool isParallel = false;
    std::atomic<cudaError_t> error{cudaSuccess};

    // On a cache line apart from the rest, which is only read.
    alignas(64) std::atomic<uint64_t> nextTurn{0};
    std::atomic<int> freeCores{1};  // those that are working, and not stuck in a spin
};

}  // namespace primer::emulator
