// What the blocks of one launch share, whichever cores run them.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <vector>

#include "engine/block_order.hpp"
#include "model/region.hpp"
#include "model/running.hpp"

namespace primer::emulator {

namespace native {
class Compiler;
}
class LaunchSample;

struct LaunchState {
    const Operation& operation;
    const Grid& grid;
    uint64_t clusters;
    BlockOrder order;  // of the clusters
    size_t stackLimit;
    std::array<std::array<uint32_t, kMaxThreads>, 3> threadIndices{};  // x, y and z
    native::Compiler* compiler = nullptr;  // null if all must be interpreted
    LaunchSample* sample = nullptr;
    bool isParallel = false;
    std::atomic<cudaError_t> error{cudaSuccess};
    std::atomic<bool> hasWaitedForBlocks{false};

    std::set<Region*> regions{};  // those that it has used
    std::mutex regionsMutex{};

    // Only for observers.
    bool isTraced = false;
    Running observed{};
    Region* sharedRegions = nullptr;  // for each rank, one for each shared variable

    // Keeps nextTurn a cache line apart from the rest, which is mostly read. With alignas, glibc's
    // malloc would not reuse one launch's bytes for the next.
    std::array<char, 64> padding{};
    std::atomic<uint64_t> nextTurn{0};
};

}  // namespace primer::emulator
