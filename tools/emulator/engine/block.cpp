#include "engine/block.hpp"

#include <algorithm>
#include <cstring>

namespace primer::emulator {
namespace {

// How long a block polls before others get a turn. The checker sees less of a launch whose blocks
// take turns, so there a block waits until it is fairly sure that it must.
uint64_t patienceFor(const LaunchState& launch) {
    return isObserved() && !launch.hasWaitedForBlocks ? 1 << 18 : 1 << 8;
}

}  // namespace

Block::Block(LaunchState& of)
    : launch(of),
      identity_{&of.operation, &of.grid},
      // A GPU gives out shared memory in units of 128 bytes, and stops a thread that goes further.
      sharedBytes_((program().shared.back().offset + of.grid.dynamicSharedBytes + 127) / 128 * 128),
      shared_(sharedBytes_ / sizeof(SharedPiece) + 1) {
    for (unsigned first = 0; first < volumeOf(launch.grid.threads); first += kLanes)
        warps_.push_back(&storage_.emplace_back(*this, first / kLanes));
}

void Block::runPrologue() {
    for (const ptx::Instruction& instruction : program().prologue) {
        Step step{&instruction, nullptr, kAllLanes, true, warps_[0]};
        instruction.action.run(step);
    }
}

void Block::start(uint64_t turn) {
    identity_.turn = turn;
    identity_.block = launch.order.blockAt(turn);
    index = coordinatesOf(identity_.block, launch.grid.blocks);
    launch.order.shuffle(warps_);
    const auto threads = static_cast<unsigned>(volumeOf(launch.grid.threads));
    for (Warp* warp : warps_)
        warp->start(kAllLanes >> (kLanes - std::min(kLanes, threads - warp->number * kLanes)));
    liveWarps_ = ~0U >> (kMaxWarps - warps_.size());
    if (barriersInUse_ != 0) barriers_ = {};
    barriersInUse_ = 0;
    pollsInVain = 0;
    if (isObserved()) std::memset(sharedMemory(), kFreshByte, sharedBytes());
}

Block::State Block::run() {
    running = identity_;
    if (isObserved()) {
        launch.observed = running;
        for (size_t i = 0; i < program().shared.size(); ++i)
            launch.sharedRegions[i].start = sharedMemory() + program().shared[i].offset;
        notify(&WarpObserver::blockBegan);
    }
    pollsLeft_ = patienceFor(launch);
    readsClock = false;
    for (state_ = State::Running; state_ == State::Running;) runRound();
    notify(&WarpObserver::blockEnded);
    running = {};
    return state_;
}

void Block::runRound() {
    bool hasRun = false;
    for (Warp* warp : warps_) {
        if (!warp->isReady() || state_ != State::Running) continue;
        hasRun = true;
        running.thread = warp->number * kLanes;
        if (isObserved()) launch.observed.thread = running.thread;
        warp->run();
    }
    // After a failure, threads may wait for those that it has ended.
    if (liveWarps_ == 0 || (launch.error != cudaSuccess && (!hasRun || pollsLeft_ == 0))) {
        state_ = State::Ended;
    } else if (!hasRun) {
        reportDeadlock();
    } else if (pollsLeft_ == 0 && state_ == State::Running) {
        state_ = State::Polling;
    }
}

void Block::polledInVain(const Warp& warp) {
    if (pollsInVain++ == 0) pollsLeft_ = patienceFor(launch);
    if (pollsLeft_ == 0) return;
    if (--pollsLeft_ == 0) wait_ = {running.inLane(firstLane(warp.step().lanes)), warp.callers()};
}

void Block::requestGridBarrier(const Warp& warp) {
    if (!std::exchange(wantsGridBarrier_, true))
        wait_ = {running.inLane(firstLane(warp.step().lanes)), warp.callers()};
}

void Block::arrive(Warp& warp, Lanes lanes, unsigned barrier, unsigned threads, Lanes votes) {
    Barrier& state = barriers_[barrier];
    state.lanes[warp.number] |= lanes;
    state.threads = threads;
    if (warp.step().instruction->destinations > 0) {
        state.votes += countLanes(votes);
        state.voters += countLanes(lanes);
    }
    barriersInUse_ |= uint64_t{1} << barrier;
    barrierSite_ = warp.step().site();
    openIfComplete(barrier, warp);
}

void Block::lanesExited(Warp& warp) {
    if (warp.alive() == 0) liveWarps_ &= ~(1U << warp.number);
    sawProgress();
    for (uint64_t rest = barriersInUse_; rest != 0; rest &= rest - 1)
        openIfComplete(__builtin_ctzll(rest), warp);
}

void Block::openIfComplete(unsigned barrier, const Warp& warp) {
    Barrier& state = barriers_[barrier];
    const Lanes arrived = state.lanes[warp.number];
    if (arrived != 0 && (warp.alive() & ~arrived) == 0) state.warps |= 1U << warp.number;
    const bool isForAll = state.threads == 0;
    if (isForAll ? (liveWarps_ & ~state.warps) != 0
                 : countLanes(state.warps) * kLanes < state.threads)
        return;

    for (Warp* each : warps_) {
        if (!hasLane(state.warps, each->number)) continue;
        each->leaveBarrier(barrier, state.votes, state.voters);
        state.lanes[each->number] = 0;
    }
    notify(&WarpObserver::barrierPassed, isForAll ? ~0U : state.warps);
    state.warps = state.votes = state.voters = 0;
    if (isForAll) barriersInUse_ &= ~(uint64_t{1} << barrier);
    if (isForAll && std::exchange(wantsGridBarrier_, false)) state_ = State::AtGridBarrier;
}

void Block::reportDeadlock() {
    for (Warp* warp : warps_) warp->reportIfDivergent();
    reportAndEnd(
        {FaultId::DivergentBarrier,
         {barrierSite_},
         {"Every thread of the block waits at a barrier, and none of those barriers has all "
          "of its threads. On a GPU, the kernel would never finish."},
         "give each barrier the number of threads that reach it, and the same id in all of "
         "them.",
         running});
}

}  // namespace primer::emulator
