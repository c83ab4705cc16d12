#include "scheduler/block.hpp"

#include <numeric>
#include <utility>

#include "model/fault.hpp"

namespace primer::emulator {
namespace {

constexpr int kStepsPerTurn = 256;  // before a warp that only spins gives way to the others

[[noreturn]] void reportStuckLane(unsigned thread, Site site) {
    const Unwatched unwatched;
    reportAndEnd(
        {"divergent barrier within a warp",
         {site},
         {"The thread waits for every lane in its mask, and some of them are waiting somewhere "
          "else."},
         "move the call out of the branch, or name only the lanes that take it in the mask.",
         running.inThread(thread)});
}

}  // namespace

void Block::join(LaunchRun& launch) {
    launch_ = &launch;
    polling.join(launch);
    const Grid& grid = launch.grid;
    currentBlock = this;
    running = {&launch.operation, &grid};
    gridDim = grid.blocks;
    blockDim = grid.threads;
    threadCount_ = static_cast<unsigned>(volumeOf(grid.threads));
    warpCount_ = (threadCount_ + kLanes - 1) / kLanes;
    std::iota(warpOrder_.begin(), warpOrder_.end(), 0);
    uint3 index{};
    for (unsigned i = 0; i < threadCount_; ++i) {
        threads_[i].index = index;
        if (++index.x < blockDim.x) continue;
        index.x = 0;
        if (++index.y < blockDim.y) continue;
        index.y = 0;
        ++index.z;
    }
}

void Block::run(uint64_t turn) {
    running.turn = turn;
    running.block = launch_->order.blockAt(turn);
    blockIdx = coordinatesOf(running.block, gridDim);
    launch_->order.shuffleWarps(warpOrder_.data(), warpCount_);
    for (unsigned warp = 0; warp < warpCount_; ++warp) {
        warps_[warp].ready = ~0U >> (kLanes - std::min(kLanes, threadCount_ - warp * kLanes));
        warps_[warp].lastPrinted = {};
    }
    takeTurn(0);
    notify(&ThreadObserver::blockBegan);
    runFrom(enter(pickThread()));
}

void Block::runFrom(void* context) {
    {
        const Watched watched;
        land(jumpTo(context, &caller_));
    }
    polling.sawProgress();
    if (pause_) pause_->shared = saveSharedMemory();
    notify(&ThreadObserver::blockEnded);
}

void Block::pause() {
    {
        const Unwatched unwatched;
        pause_ = {running, {}};
    }
    running.stack = nullptr;
    land(jumpTo(caller_, &worker_->context));
}

void Block::resume() {
    const Pause pause = std::exchange(pause_, std::nullopt).value_or(Pause{});
    currentBlock = this;
    running = pause.thread;
    blockIdx = coordinatesOf(running.block, gridDim);
    setIndices(running.thread);
    restoreSharedMemory(pause.shared);
    notify(&ThreadObserver::blockBegan);
    runFrom(worker_->context);
}

void Block::work(boost::context::detail::transfer_t from) {
    land({from.fctx, from.data});
    Block& block = *currentBlock;
    Worker& self = *block.worker_;
    while (true) {
        const auto runThread = running.grid->kernel->runThread;
        void* const* arguments = running.grid->arguments.addresses();
        unsigned next = kNone;
        while (true) {
            runThread(arguments);
            block.threads_[running.thread].worker = nullptr;
            next = block.pickThread();
            if (next == kNone || block.threads_[next].worker != nullptr) break;
            block.setIndices(next);
        }
        block.workers_.giveBack(self);
        land(jumpTo(block.leaveFor(next), &self.context));
    }
}

void Block::endThread() {
    threads_[running.thread].worker = nullptr;
    const unsigned next = pickThread();
    workers_.restart(*worker_);
    workers_.giveBack(*worker_);
    jumpTo(leaveFor(next), &discarded_);
    __builtin_unreachable();
}

void* Block::leaveFor(unsigned next) {
    if (next != kNone) return enter(next);
    running.stack = nullptr;
    return caller_;
}

void Block::takeTurn(unsigned turn) {
    turn_ = turn;
    warp_ = &warps_[warpOrder_[turn]];
    firstThread_ = warpOrder_[turn] * kLanes;
    stepsThisTurn_ = 0;
}

bool Block::findReadyLanes() {
    while (warp_->ready == 0) {
        if ((warp_->exchanging | warp_->converging | warp_->printing) != 0)
            warp_->completeMeetings(firstThread_ / kLanes);
        if (warp_->stepping != 0 && stepsThisTurn_++ < kStepsPerTurn)
            warp_->ready |= std::exchange(warp_->stepping, 0);
        if (warp_->ready != 0) break;
        if (turn_ + 1 < warpCount_) {
            takeTurn(turn_ + 1);
            continue;
        }

        unsigned stepping = 0;
        unsigned waiting = 0;
        for (unsigned warp = 0; warp < warpCount_; ++warp) {
            stepping |= warps_[warp].stepping;
            waiting |= warps_[warp].atBarrier | warps_[warp].exchanging;
        }
        if (stepping == 0 && waiting == 0) return false;
        if (stepping == 0) openBarrier();
        takeTurn(0);
    }
    return true;
}

void Block::openBarrier() {
    for (unsigned number = 0; number < warpCount_; ++number) {
        Warp& warp = warps_[number];
        if (warp.exchanging != 0) {
            const unsigned lane = __builtin_ctz(warp.exchanging);
            reportStuckLane(number * kLanes + lane, warp.lanes[lane].site);
        }
        warp.ready = std::exchange(warp.atBarrier, 0);
    }
    votesAtLastBarrier = std::exchange(votes, 0);
    polling.sawProgress();
    notify(&ThreadObserver::barrierPassed);
}

}  // namespace primer::emulator
