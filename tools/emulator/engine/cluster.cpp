#include "engine/cluster.hpp"

#include <algorithm>

#include "engine/block.hpp"

namespace primer::emulator {
namespace {

constexpr const void* kBarrier = nullptr;  // how observers know the cluster's
constexpr uint64_t kLongPatience = 1 << 18;

// How long a cluster polls before others get a turn. The checker sees less of a launch whose
// clusters take turns, so there one waits until it is fairly sure that it must.
uint64_t patienceFor(const LaunchState& launch) {
    return isObserved() && !launch.hasWaitedForBlocks ? kLongPatience : 1 << 8;
}

void pass(Warp& warp, Lanes lanes) {
    if (lanes != 0) warp.release(lanes);
    warp.tellOf(BarrierUse::Kind::Pass, kBarrier, lanes);
}

}  // namespace

Cluster::Cluster(LaunchState& of) : launch(of) {
    for (unsigned rank = 0; rank < volumeOf(launch.grid.cluster); ++rank)
        blocks_.push_back(std::make_unique<Block>(*this, rank));
}

Cluster::~Cluster() = default;

void Cluster::start(uint64_t turn) {
    for (const auto& each : blocks_) each->start(turn);
    hasArrivals_ = false;
    sawProgress();
}

Cluster::State Cluster::run() {
    for (const auto& each : blocks_) each->resume(state_ == State::AtGridBarrier);
    notify(&WarpObserver::blockBegan);
    pollsLeft_ = patienceFor(launch);
    readsClock = false;
    for (state_ = State::Running; state_ == State::Running;) runRound();
    notify(&WarpObserver::blockEnded);
    running = {};
    return state_;
}

void Cluster::runRound() {
    bool hasRun = false;
    for (const auto& each : blocks_) hasRun = each->runRound() || hasRun;
    const auto isLive = [](const auto& each) { return each->isLive(); };
    const auto isBusy = [](const auto& each) { return each->isLive() && !each->isAtGridBarrier(); };
    const auto busy = std::find_if(blocks_.begin(), blocks_.end(), isBusy);

    // After a failure, threads may wait for those that it has ended.
    if (std::none_of(blocks_.begin(), blocks_.end(), isLive) ||
        (launch.error != cudaSuccess && (!hasRun || pollsLeft_ == 0))) {
        state_ = State::Ended;
    } else if (busy == blocks_.end()) {
        state_ = State::AtGridBarrier;
    } else if (!hasRun) {
        (*busy)->reportDeadlock();
    } else if (pollsMbarrier && !pollsMemory) {
        // No other cluster can help. In a plain run, a wait with a time limit may run its course.
        if (isObserved() ? pollsInVain > kLongPatience
                         : pollsInVain > 16 * kLongPatience && !readsClock)
            reportStall();
    } else if (pollsLeft_ == 0) {
        state_ = State::Polling;
    }
}

void Cluster::noteWait(const Warp& warp) {
    wait_ = {running.inLane(firstLane(warp.step().lanes)), warp.callers()};
}

void Cluster::polledInVain(const Warp& warp) {
    if (pollsInVain++ == 0) pollsLeft_ = patienceFor(launch);
    if (pollsLeft_ == 0) return;
    if (--pollsLeft_ == 0) noteWait(warp);
}

void Cluster::arrive(Warp& warp, Lanes lanes, bool isRelaxed) {
    warp.arrivedInCluster |= lanes;
    hasArrivals_ = true;
    warp.tellOf(BarrierUse::Kind::Arrive, kBarrier, lanes, 0, isRelaxed);
    openIfComplete();
}

void Cluster::waitAtBarrier(Warp& warp) {
    const Lanes lanes = warp.step().lanes;
    warp.waitAtBarrier();
    if ((lanes & warp.arrivedInCluster) == 0) return pass(warp, lanes);
    warp.waitingInCluster |= lanes;
}

void Cluster::lanesExited(Warp& warp, Lanes lanes) {
    sawProgress();
    if (size() > 1 || hasArrivals_) arrive(warp, lanes, false);
}

void Cluster::openIfComplete() {
    for (const auto& each : blocks_) {
        for (const Warp* warp : each->warps()) {
            if ((warp->alive() & ~warp->arrivedInCluster) != 0) return;
        }
    }
    hasArrivals_ = false;
    sawProgress();
    notify(&WarpObserver::barrierUsed, BarrierUse{BarrierUse::Kind::Open, kBarrier});
    for (const auto& each : blocks_) {
        for (Warp* warp : each->warps()) {
            warp->arrivedInCluster = 0;
            pass(*warp, std::exchange(warp->waitingInCluster, 0));
        }
    }
}

void Cluster::reportStall() {
    notify(&WarpObserver::clusterStalled);
    reportAndEnd({FaultId::EndlessWait,
                  wait_.callers,
                  {"The thread waits for a phase of an mbarrier, and no thread is left to end that "
                   "phase. On a GPU, the kernel would never finish."},
                  "build with cpu-nvcc --check, which says what the phase lacks.",
                  wait_.thread});
}

}  // namespace primer::emulator
