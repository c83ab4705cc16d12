// What the blocks of one launch share, whichever cores run them.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/block_order.hpp"
#include "model/region.hpp"
#include "model/running.hpp"

namespace primer::emulator {

struct LaunchState {
    const Operation& operation;
    const Grid& grid;
    BlockOrder order;
    size_t stackLimit;
    std::array<std::array<uint32_t, kMaxThreads>, 3> threadIndices{};  // x, y and z
    bool isParallel = false;
    std::atomic<cudaError_t> error{cudaSuccess};
    std::atomic<bool> hasWaitedForBlocks{false};

    // Only for observers.
    bool isTraced = false;
    Running observed{};
    Region* sharedRegions = nullptr;  // one for each of the program's shared variables

    // On a cache line apart from the rest, which is mostly read.
    alignas(64) std::atomic<uint64_t> nextTurn{0};
};

}  // namespace primer::emulator
