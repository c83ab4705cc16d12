#include "engine/block.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "timing/launch_sample.hpp"

namespace primer::emulator {

Block::Block(Cluster& of, unsigned place)
    : cluster(of),
      launch(of.launch),
      rank(place),
      identity_{&launch.operation, &launch.grid},
      // A GPU gives out shared memory in units of 128 bytes, and stops a thread that goes further.
      sharedBytes_((program().shared.back().offset + launch.grid.dynamicSharedBytes + 127) / 128 *
                   128),
      shared_(sharedBytes_ / sizeof(SharedPiece) + 1) {
    for (unsigned first = 0; first < volumeOf(launch.grid.threads); first += kLanes)
        warps_.push_back(&storage_.emplace_back(*this, first / kLanes));
    windows.resize(program().windows);
    windows[0] = {0, sharedBytes(), sharedMemory()};
}

Block::~Block() {
    if (launch.sample != nullptr) launch.sample->add(loops_);
}

void Block::countLoops() {
    uint64_t all = 0;
    uint64_t most = 0;
    for (const Warp* warp : warps_) {
        all += warp->loops();
        most = std::max(most, warp->loops());
    }
    loops_.add({all, most, all, most});
}

void Block::runPrologue() {
    for (const ptx::Instruction& instruction : program().prologue) {
        Step step{&instruction, nullptr, kAllLanes, true, warps_[0]};
        instruction.action.run(step);
    }
}

void Block::start(uint64_t turn) {
    identity_ = identity_.inCluster(launch.order.blockAt(turn), rank * warps_.size() * kLanes);
    identity_.turn = turn * cluster.size() + rank;
    index = coordinatesOf(identity_.block, launch.grid.blocks);
    launch.order.shuffle(warps_);
    const auto threads = static_cast<unsigned>(volumeOf(launch.grid.threads));
    for (Warp* warp : warps_)
        warp->start(kAllLanes >> (kLanes - std::min(kLanes, threads - warp->number * kLanes)));
    WarpSample* samples =
        launch.sample != nullptr ? launch.sample->warpsOfTurn(identity_.turn) : nullptr;
    for (Warp* warp : warps_) warp->sample = samples != nullptr ? samples + warp->number : nullptr;
    liveWarps_ = ~0U >> (kMaxWarps - warps_.size());
    if (barriersInUse_ != 0) barriers_ = {};
    barriersInUse_ = 0;
    if (std::exchange(lastRegisterRequest_, nullptr) != nullptr) registers_ = {};
    wantsGridBarrier_ = isAtGridBarrier_ = false;
    if (isObserved()) std::memset(sharedMemory(), kFreshByte, sharedBytes());
}

void Block::enter() {
    running = identity_;
    if (isObserved()) launch.observed = running;
}

void Block::resume(bool isPastGridBarrier) {
    if (isPastGridBarrier) isAtGridBarrier_ = false;
    if (!isObserved()) return;
    enter();
    for (size_t i = 0, count = program().shared.size(); i < count; ++i)
        launch.sharedRegions[rank * count + i].start = sharedMemory() + program().shared[i].offset;
}

bool Block::runRound() {
    enter();
    bool hasRun = false;
    for (Warp* warp : warps_) {
        if (!warp->isReady() || isAtGridBarrier_) continue;
        hasRun = true;
        running.thread = warp->number * kLanes;
        if (isObserved()) launch.observed.thread = running.thread;
        warp->run();
    }
    return hasRun;
}

void Block::requestGridBarrier(const Warp& warp) {
    if (!std::exchange(wantsGridBarrier_, true)) cluster.noteWait(warp);
}

void Block::setRegisters(const Warp& warp, unsigned count) {
    if (count > registers_[warp.number] &&
        count >= *std::max_element(registers_.begin(), registers_.end()))
        lastRegisterRequest_ = warp.step().site();
    registers_[warp.number] = count;
}

// On a GPU, a warp that asks for registers waits until others have given that many back. We cannot
// know how many a thread starts with, so this assumes the most that it could.
void Block::requireEnoughRegisters() const {
    const unsigned each = std::min<unsigned>(256, 65536 / kLanes / warps_.size() / 8 * 8);
    const unsigned wanted = std::accumulate(registers_.begin(), registers_.end(), 0U) * kLanes;
    const unsigned owned = each * warps_.size() * kLanes;
    if (wanted <= owned) return;
    reportAndEnd(
        {FaultId::EndlessWait,
         {lastRegisterRequest_},
         {"The block's warps ask for " + std::to_string(wanted) +
          " registers in all, but it has at most " + std::to_string(owned) +
          ". On a GPU, setmaxnreg would wait for ever."},
         "let the warpgroups' counts come to at most " + std::to_string(each) + " on average.",
         identity_});
}

void Block::arrive(Warp& warp, unsigned barrier, unsigned threads) {
    const Step& step = warp.step();
    Barrier& state = barriers_[barrier];
    state.arrivals[warp.number].lanes |= step.lanes;
    state.threads = threads;
    if (step.instruction->destinations > 0) {  // bar.red
        state.votes += countLanes(lanesWhere(step.values(step.operandCount() - 1)) & step.lanes);
        state.voters += countLanes(step.lanes);
    }
    barriersInUse_ |= uint64_t{1} << barrier;
    if (step.instruction->flow == ptx::Flow::Barrier) {
        state.arrivals[warp.number].waiters |= step.lanes;
        warp.waitAtBarrier();
    } else {
        state.passers |= 1U << warp.number;
        warp.tellOf(BarrierUse::Kind::Arrive, &state, step.lanes);
    }
    openIfComplete(barrier, warp);
}

void Block::lanesExited(Warp& warp, Lanes lanes) {
    if (warp.alive() == 0) liveWarps_ &= ~(1U << warp.number);
    for (uint64_t rest = barriersInUse_; rest != 0; rest &= rest - 1)
        openIfComplete(__builtin_ctzll(rest), warp);
    cluster.lanesExited(warp, lanes);
    if (isLive()) return;
    if (launch.sample != nullptr) countLoops();
    if (lastRegisterRequest_ != nullptr) requireEnoughRegisters();
    notify(&WarpObserver::blockExited);
}

inline void Block::openIfComplete(unsigned barrier, const Warp& warp) {
    Barrier& state = barriers_[barrier];
    const Lanes arrived = state.arrivals[warp.number].lanes;
    if (arrived != 0 && (warp.alive() & ~arrived) == 0) state.warps |= 1U << warp.number;
    if (state.threads == 0 ? (liveWarps_ & ~state.warps) == 0
                           : countLanes(state.warps) * kLanes >= state.threads)
        open(barrier);
}

void Block::open(unsigned barrier) {
    Barrier& state = barriers_[barrier];
    const bool isForAll = state.threads == 0;
    if (state.passers != 0)
        notify(&WarpObserver::barrierUsed, BarrierUse{BarrierUse::Kind::Open, &state});
    for (Warp* each : warps_) {
        if (!hasLane(state.warps, each->number)) continue;
        const Lanes waiters = std::exchange(state.arrivals[each->number], {}).waiters;
        if (state.voters != 0) each->giveVotes(waiters, state.votes, state.voters);
        if (waiters != 0) each->release(waiters);
        if (state.passers != 0) each->tellOf(BarrierUse::Kind::Pass, &state, waiters);
    }
    notify(&WarpObserver::barrierPassed, isForAll ? ~0U : state.warps & ~state.passers);
    state.warps = state.passers = state.votes = state.voters = 0;
    if (isForAll) barriersInUse_ &= ~(uint64_t{1} << barrier);
    if (isForAll && std::exchange(wantsGridBarrier_, false)) isAtGridBarrier_ = true;
}

void Block::reportDeadlock() {
    enter();
    for (Warp* warp : warps_) warp->reportIfDivergent();
    const ptx::Opcode& opcode = *lastBarrier->opcode;
    reportAndEnd(
        {FaultId::DivergentBarrier,
         {lastBarrier->site},
         {"Every thread of the block waits at a barrier, and none of those barriers has all "
          "of its threads. On a GPU, the kernel would never finish."},
         opcode.name == "wgmma"  ? "let all 128 threads of the warpgroup run each wgmma and wait."
         : opcode.has("cluster") ? "let every thread of every block of the cluster reach it."
                                 : "give each barrier the number of threads that reach it, and "
                                   "the same id in all of them.",
         running});
}

}  // namespace primer::emulator
