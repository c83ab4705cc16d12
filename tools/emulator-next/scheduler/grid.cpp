// Runs a launch's blocks: on the calling thread, and on every core if that is worth it.
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <system_error>
#include <thread>
#include <vector>

#include "model/memory.hpp"
#include "model/settings.hpp"
#include "scheduler/block.hpp"
#include "scheduler/cooperative_grid.hpp"
#include "scheduler/crashes.hpp"
#include "scheduler/progress.hpp"
#include "scheduler/shared_memory.hpp"

namespace primer::emulator {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t kLargeLaunchThreads = 32768;
constexpr uint64_t kThreadsPerClaim = 2048;

// One block serves all host threads, which take turns. So memory does not grow with their number.
Block& mainBlock() {
    static Block& block = *new Block(memory().sharedWindow());
    return block;
}

// Null if the host has no room for another.
Block* helperBlock(unsigned number, size_t threads) {
    static auto& blocks = *new std::vector<Block*>;
    if (number == blocks.size()) {
        const size_t bytes = memory().sharedWindow().bytes;
        void* window = tryMapZeroed(bytes);
        if (window == nullptr) return nullptr;
        madvise(window, bytes, MADV_NOHUGEPAGE);
        blocks.push_back(new Block({reinterpret_cast<uintptr_t>(window), bytes}));
    }
    return blocks[number]->reserveStacks(threads) ? blocks[number] : nullptr;
}

// Blocks are claimed in order, so that one which waits for an earlier block finds it started.
bool runSomeBlocks(Block& block, LaunchRun& launch, uint64_t count) {
    const uint64_t first = launch.nextTurn.fetch_add(count);
    const uint64_t end = std::min(first + count, volumeOf(launch.grid.blocks));
    for (uint64_t turn = first; turn < end && launch.error == cudaSuccess; ++turn) block.run(turn);
    return end < volumeOf(launch.grid.blocks) && launch.error == cudaSuccess;
}

void runRemainingBlocks(Block& block, LaunchRun& launch) {
    const uint64_t fairShare = volumeOf(launch.grid.blocks) / settings().cores / 16;
    const uint64_t count = std::max<uint64_t>(
        1, std::min(fairShare, kThreadsPerClaim / volumeOf(launch.grid.threads)));
    while (runSomeBlocks(block, launch, count)) continue;
}

void help(Block* block, LaunchRun* launch) {
    catchCrashesInKernels();
    block->join(*launch);
    runRemainingBlocks(*block, *launch);
    --launch->freeCores;
}

void finishOnEveryCore(LaunchRun& launch) {
    launch.isParallel = true;
    const uint64_t blocksLeft = volumeOf(launch.grid.blocks) - launch.nextTurn;
    std::vector<std::thread> helpers;
    for (unsigned number = 0; number + 1 < std::min<uint64_t>(settings().cores, blocksLeft);
         ++number) {
        Block* block = helperBlock(number, volumeOf(launch.grid.threads));
        if (block == nullptr) break;
        ++launch.freeCores;
        try {
            helpers.emplace_back(help, block, &launch);
        } catch (const std::system_error&) {  // a limit on threads: go on with those we have
            --launch.freeCores;
            break;
        }
    }
    runRemainingBlocks(mainBlock(), launch);
    --launch.freeCores;
    for (std::thread& helper : helpers) helper.join();
}

// Observers, a chosen order and a debugger all need one block at a time.
bool mayUseSeveralCores() {
    return settings().cores > 1 && !isObserved() && !settings().shuffleSeed && !isBeingDebugged();
}

void runIndependently(LaunchRun& launch) {
    // Starting threads takes time, and a short launch is more useful if it repeats exactly.
    const bool isLarge =
        volumeOf(launch.grid.blocks) >= kLargeLaunchThreads / volumeOf(launch.grid.threads);
    const auto helpAfter = std::chrono::steady_clock::now() + (isLarge ? 500us : 20'000us);
    while (runSomeBlocks(mainBlock(), launch, 1)) {
        if (mayUseSeveralCores() && std::chrono::steady_clock::now() > helpAfter) {
            finishOnEveryCore(launch);
            return;
        }
    }
}

std::optional<uint64_t> seedOfNextLaunch() {
    const std::optional<uint64_t>& seed = settings().shuffleSeed;
    if (!seed) return std::nullopt;
    static std::mt19937_64 seeds(*seed);
    return seeds();
}

}  // namespace

cudaError_t runGrid(const Operation& operation) {
    const Grid& grid = std::get<Grid>(operation.work);
    LaunchRun launch{operation, grid, {volumeOf(grid.blocks), seedOfNextLaunch()}};
    catchCrashesInKernels();
    const Progress progress(launch);
    resizeDynamicSharedMemory(grid.dynamicSharedBytes);
    mainBlock().join(launch);
    notify(&Observer::launchBegan, running);
    grid.isCooperative ? runCooperatively(launch) : runIndependently(launch);
    running = {};
    return launch.error;
}

}  // namespace primer::emulator
