#include "engine/warp.hpp"

#include <algorithm>
#include <tuple>

#include "engine/block.hpp"
#include "native/compiler.hpp"
#include "timing/warp_sample.hpp"

namespace primer::emulator {

void Warp::start(Lanes lanes) {
    alive_ = lanes;
    arrivedInCluster = waitingInCluster = atBarrier_ = meeting_ = polling_ = 0;
    ++blocksSinceReport_;
    loopsGiven_ = loopsLeft_ = 0;
    Frame& first = newFrame(*block.program().kernel, lanes, nullptr);
    paths_.clear();
    park(first.function->instructions.data(), &first, lanes);
}

void Warp::run() {
    currentWarp = this;
    giveLoops(kLoopsPerTurn);
    native::Compiler* const compiler = block.launch.compiler;
    feedsCompiler_ = compiler != nullptr && compiler->beginSampling();
    while (loopsLeft_ > 0 && (isReady() || (meeting_ != 0 && meetAcrossPaths()))) {
        choosePath();
        // Now and then, during a long wait.
        watchesComparisons_ = block.cluster.pollsMemory && block.cluster.pollsInVain % 251 > 234;
        decideOnSampling();
        try {
            block.launch.isTraced || isSampled_ || feedsCompiler_ || watchesComparisons_
                ? followPath<true>()
                : followPath<false>();
        } catch (const LanesEnded& ended) {
            step_.lanes &= ~ended.lanes;
            if (step_.lanes != 0) parkAt(step_.instruction);
            end(ended.lanes);
        }
    }
    polling_ = 0;
    if (loopsLeft_ <= 0) meeting_ = 0;  // a meeting across paths may still be due
    currentWarp = nullptr;
    if (work_ >= kWorkPerReport) reportWork();
    if (feedsCompiler_) compiler->endSampling();
}

// The other warps, and the blocks that have not started, will probably do as much.
void Warp::reportWork() {
    const LaunchState& launch = block.launch;
    const uint64_t started = std::min<uint64_t>(launch.clusters, launch.nextTurn);
    const uint64_t warpsLeft = (launch.clusters - started) * volumeOf(launch.grid.cluster) *
                               ((volumeOf(launch.grid.threads) + kLanes - 1) / kLanes);
    const uint64_t workOfOne = work_ / std::max<uint64_t>(1, std::exchange(blocksSinceReport_, 0));
    if (launch.compiler != nullptr)
        launch.compiler->interpreted(work_, workOfOne * std::min<uint64_t>(warpsLeft, UINT32_MAX));
    work_ = 0;
}

// Goes from trace to trace, and returns the first instruction that must be interpreted.
const ptx::Instruction* Warp::runNativeCode(const ptx::Instruction* next) {
    if (isPolling_ || block.launch.compiler == nullptr) return next;
    for (const native::Trace* trace = native::newestTraceAt(*next); trace != nullptr;) {
        const ptx::Instruction* const start = next;
        const int loopsBefore = loopsLeft_;
        if (std::max(trace->end, trace->instructions.back()) < nextOtherPath_) {
            next = trace->function(step_.registers, step_.lanes, block.windows.data(), &loopsLeft_,
                                   &block.launch.threadIndices[0][size_t{number} * kLanes],
                                   &block.index.x);
        }
        const bool hasMoved = next != start || loopsLeft_ != loopsBefore;
        trace = hasMoved ? native::newestTraceAt(*next) : trace->older;
    }
    return next;
}

// Lanes that are inside a call go before those that wait for it to return.
PRIMER_INLINE void Warp::choosePath() {
    const Lanes ready = readyLanes();
    if (paths_.size() > 1) {
        Path* best = nullptr;
        for (Path& path : paths_) {
            if ((path.lanes & ready) == 0) continue;
            if (best == nullptr ||
                std::tie(best->frame->depth, path.next) < std::tie(path.frame->depth, best->next))
                best = &path;
        }
        std::swap(*best, paths_.back());
    }
    Path& chosen = paths_.back();
    const Lanes lanes = chosen.lanes & ~atBarrier_;
    frame_ = chosen.frame;
    step_ = {chosen.next, frame_->registers(), lanes, lanes == alive_, this};
    meeting_ &= ~lanes;
    polling_ &= ~lanes;
    chosen.lanes &= ~lanes;
    if (chosen.lanes == 0) paths_.pop_back();

    nextOtherPath_ = &frame_->function->instructions.back() + 1;
    for (const Path& path : paths_) {
        if (path.frame == frame_ && (path.lanes & ready) != 0)
            nextOtherPath_ = std::min(nextOtherPath_, path.next);
    }
}

// In a loop that the sample skips, the path must stop as it leaves the loop.
inline void Warp::decideOnSampling() {
    const WarpSample::Loop* loop = sample != nullptr ? sample->skippedLoop() : nullptr;
    isSampled_ =
        sample != nullptr && (loop == nullptr || !loop->holds(step_.instruction, frame_->depth));
    if (loop == nullptr) return;
    if (isSampled_) return sample->resume(loops());
    if (frame_->depth == loop->depth) nextOtherPath_ = std::min(nextOtherPath_, loop->last + 1);
}

template <bool isTraced>
void Warp::followPath() {
    using ptx::Flow;
    // What the time model follows is never native, so it tells the compiler nothing.
    const bool mayRunNative = !isTraced || (feedsCompiler_ && !isSampled_);
    for (const ptx::Instruction* next = step_.instruction;;) {
        if (native::newestTraceAt(*next) != nullptr && mayRunNative) next = runNativeCode(next);
        const ptx::Instruction& instruction = *next++;
        step_.instruction = &instruction;
        if (mayRunNative) work_ += instruction.work;
        if (!isTraced && __builtin_expect(instruction.flow == Flow::Next, 1)) {
            instruction.action.run(step_);
            continue;
        }
        const bool isMeeting =
            instruction.flow == Flow::Meeting || instruction.flow == Flow::WholeWarp;
        if (isMeeting && !isMeetingComplete()) {
            meeting_ |= step_.lanes;
            return parkAt(&instruction);
        }
        if (isTraced && mayRunNative) block.launch.compiler->sample(step_, nextOtherPath_);
        if (isTraced && watchesComparisons_) watchComparison();
        if (isTraced && isSampled_) sample->executing(step_);
        if (isTraced && block.launch.isTraced)
            notify(&WarpObserver::executing, instruction, step_.lanes);
        if (instruction.flow != Flow::Branch) {
            if (!carryOut(instruction)) return;
            continue;
        }
        const Lanes before = step_.lanes;
        next = branch(instruction);
        if (next <= &instruction) {
            if (isTraced && isSampled_)
                sample->looped({next, &instruction, frame_->depth}, loops() + !isPolling_,
                               isPolling_);
            if (std::exchange(isPolling_, false)) {
                polling_ |= step_.lanes;
                return parkAt(next);
            }
            if (--loopsLeft_ <= 0) {
                block.sawProgress();
                return parkAt(next);
            }
        }
        if (step_.lanes != before || next >= nextOtherPath_) return parkAt(next);
        if (isTraced && isSampled_ && sample->skippedLoop() != nullptr) return parkAt(next);
    }
}

// Returns whether the path goes on to the next instruction.
inline bool Warp::carryOut(const ptx::Instruction& instruction) {
    using ptx::Flow;
    if (instruction.flow == Flow::Next || instruction.flow == Flow::Barrier) {
        instruction.action.run(step_);
    } else if (instruction.flow == Flow::Call) {
        call();
    } else if (instruction.flow == Flow::Return && frame_->caller != nullptr) {
        returnToCaller();
    } else if (instruction.flow == Flow::Return || instruction.flow == Flow::Exit) {
        end(step_.lanes);
    } else {
        meet(step_);
    }
    return instruction.flow < Flow::Barrier;
}

// Returns where the running path goes. Lanes that go elsewhere leave it, for paths of their own.
PRIMER_INLINE const ptx::Instruction* Warp::branch(const ptx::Instruction& instruction) {
    const auto& targets = instruction.targets;
    if (instruction.operands.empty()) return targets[0];
    if (targets.size() != 2) return branchByIndex(targets);
    const Lanes taken = lanesWhere(step_.values(0)) & step_.lanes;
    if (taken == step_.lanes) return targets[1];
    if (taken != 0) split(taken, targets[1]);
    return targets[0];
}

const ptx::Instruction* Warp::branchByIndex(const std::vector<const ptx::Instruction*>& targets) {
    const auto targetOf = [&](unsigned lane) {
        return targets[std::min<size_t>(step_.values(0)[lane], targets.size() - 1)];
    };
    const ptx::Instruction* own = targetOf(firstLane(step_.lanes));
    forEachLane(step_.lanes, [&](unsigned lane) {
        if (targetOf(lane) != own) split(Lanes{1} << lane, targetOf(lane));
    });
    return own;
}

void Warp::split(Lanes lanes, const ptx::Instruction* target) {
    park(target, frame_, lanes);
    step_.lanes &= ~lanes;
    if (target <= step_.instruction) ++loopsGiven_;
}

// Lanes that join a meeting make it worth another try.
void Warp::park(const ptx::Instruction* next, Frame* frame, Lanes lanes) {
    for (Path& other : paths_) {
        if (other.next != next || other.frame != frame) continue;
        if ((other.lanes & meeting_) != 0 && (lanes & atBarrier_) == 0)
            meeting_ &= ~(other.lanes | lanes);
        other.lanes |= lanes;
        return;
    }
    paths_.emplace_back() = {next, frame, lanes};
}

void Warp::end(Lanes lanes) {
    alive_ &= ~lanes;
    for (Frame* each = frame_; each != nullptr; each = each->caller) leaveFrame(*each, lanes);
    meeting_ = 0;
    block.lanesExited(*this, lanes);
}

void Warp::waitAtBarrier() {
    block.lastBarrier = step_.instruction;
    atBarrier_ |= step_.lanes;
    parkAt(step_.instruction + 1);
}

void Warp::giveVotes(Lanes lanes, unsigned votes, unsigned voters) {
    for (const Path& path : paths_) {
        if ((path.lanes & lanes) == 0 || path.next[-1].destinations == 0) continue;
        const Step step{path.next - 1, path.frame->registers(), path.lanes & lanes, false, this};
        const ptx::Opcode& opcode = step.opcode();
        step.fill(0, opcode.has("popc") ? votes : opcode.has("and") ? votes == voters : votes > 0);
    }
}

void Warp::tellOf(BarrierUse::Kind kind, const void* barrier, Lanes lanes, uint64_t count,
                  bool isRelaxed) const {
    if (!isObserved() || lanes == 0) return;
    const unsigned warp = block.identity().firstWarp + number;
    notify(&WarpObserver::barrierUsed,
           BarrierUse{kind, barrier, warp, lanes, step_.site(), count, isRelaxed});
}

void Warp::announce(const Request& request) const {
    if (isSampled_) sample->accessed(request);
    notify(&WarpObserver::accessed, request);
}

void Warp::polled(uint64_t fingerprint) {
    const unsigned repeats = recentPolls_.countRepeats(fingerprint);
    repeats == 0 ? block.sawProgress() : block.cluster.polledInVain(*this);
    isPolling_ = repeats >= 4;
}

// A loop that compares something new each time, such as a count, may end though memory stays as it
// is. Other blocks still get their turns, but its wait is not taken for an endless one.
void Warp::watchComparison() {
    if (step_.opcode().name != "setp") return;
    Fingerprint fingerprint;
    for (size_t i = step_.instruction->destinations; i < step_.operandCount(); ++i)
        forEachLane(step_.lanes, [&](unsigned lane) { fingerprint.add(step_.bits(i, lane)); });
    if (recentComparisons_.countRepeats(fingerprint.value) == 0)
        block.cluster.pollsInVain = std::min<uint64_t>(block.cluster.pollsInVain, 1);
}

std::vector<Site> Warp::callers() const {
    std::vector<Site> sites{step_.site()};
    for (const Frame* each = frame_; each->caller != nullptr; each = each->caller)
        sites.push_back(each->call->site);
    return sites;
}

std::vector<Site> deviceCallers() {
    return currentWarp == nullptr ? std::vector<Site>{} : currentWarp->callers();
}

void endLanes(Lanes lanes, cudaError_t error) {
    cudaError_t none = cudaSuccess;
    currentWarp->block.launch.error.compare_exchange_strong(none, error);
    throw LanesEnded{lanes};
}

void failLanes(Lanes lanes, cudaError_t error, Fault fault) {
    cudaError_t none = cudaSuccess;
    if (currentWarp->block.launch.error.compare_exchange_strong(none, error)) {
        fault.thread = running.inLane(firstLane(lanes));
        fault.callers = deviceCallers();
        isObserved() ? reportAndEnd(fault) : report(fault);
    }
    throw LanesEnded{lanes};
}

}  // namespace primer::emulator
