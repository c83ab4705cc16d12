#include "scheduler/cooperative_grid.hpp"

#include <vector>

#include "emulator/grid_barrier.h"
#include "model/fault.hpp"
#include "model/memory.hpp"
#include "scheduler/block.hpp"

namespace primer::emulator {
namespace {

// Blocks keep their threads' stacks, so they are used again by later launches.
Block& residentBlock(size_t number) {
    static auto& blocks = *new std::vector<Block*>;
    if (number == blocks.size()) blocks.push_back(new Block(memory().sharedWindow()));
    return *blocks[number];
}

[[noreturn]] void reportMissingBlock(const Block& waiting, uint64_t missing) {
    const Running& thread = *waiting.pausedThread();
    reportAndEnd({"divergent grid barrier",
                  {waiting.gridBarrierSite},
                  {"The thread waits for every block of the grid, but " +
                       describeThread(*thread.grid, missing, 0) + " has ended.",
                   "On a GPU, the kernel would never finish."},
                  "let every thread reach each grid.sync(). Put the test of the index around the "
                  "work, and do not return early.",
                  thread});
}

}  // namespace

void runCooperatively(LaunchRun& launch) {
    std::vector<Block*> waiting;
    std::optional<uint64_t> ended;
    const auto isWaiting = [&](const Block& block) {
        if (block.pausedThread() == nullptr) ended = running.block;
        return block.pausedThread() != nullptr;
    };
    while (launch.nextTurn < volumeOf(launch.grid.blocks) && launch.error == cudaSuccess) {
        Block& block = residentBlock(waiting.size());
        block.join(launch);
        block.run(launch.nextTurn++);
        if (isWaiting(block)) waiting.push_back(&block);
    }
    while (!waiting.empty()) {
        if (ended && launch.error == cudaSuccess) reportMissingBlock(*waiting.front(), *ended);
        notify(&ThreadObserver::gridBarrierPassed);
        for (Block* block : std::exchange(waiting, {})) {
            block->resume();
            if (isWaiting(*block)) waiting.push_back(block);
        }
    }
}

bool isCooperativeLaunch() {
    return running.grid->isCooperative;
}

unsigned gridBarriersReached() {
    if (isCooperativeLaunch()) return currentBlock->gridBarriers;
    const Unwatched unwatched;
    reportAndEnd({"grid barrier in an ordinary launch",
                  callersFrom(__builtin_return_address(0)),
                  {"grid.sync() works only if all blocks run at once, which <<<>>> does not "
                   "promise. A GPU stops the kernel here."},
                  "launch the kernel with cudaLaunchCooperativeKernel.",
                  running});
}

void passGridBarrier(unsigned reachedBefore) {
    Block& block = *currentBlock;
    if (block.gridBarriers == reachedBefore) {
        ++block.gridBarriers;
        block.gridBarrierSite = __builtin_return_address(0);
        block.pause();
    }
    if (block.launch().error != cudaSuccess) endThread();
}

}  // namespace primer::emulator
