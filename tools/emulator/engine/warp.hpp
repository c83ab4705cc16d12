// Runs 32 threads together. Where they take different branches, each group of lanes is a path.
// The path that is earliest in the code goes first, so paths join where their branches do.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/local_memory.hpp"
#include "engine/polling.hpp"
#include "engine/step.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

class Block;
class WarpSample;

// One call of a function, by some of a warp's lanes.
struct Frame {
    struct alignas(64) Register {
        PerLane<uint32_t> values;
    };

    const ptx::Function* function;
    Frame* caller;
    const ptx::Instruction* call;
    Lanes lanes;  // those that have not returned
    unsigned depth;
    size_t localStart;
    size_t recursionBytes;  // the least stack that a GPU would need for the recursive calls so far
    std::vector<Register> storage;

    char* registers() { return reinterpret_cast<char*>(storage.data()); }
};

// Lanes that are at one instruction, and are not running.
struct Path {
    const ptx::Instruction* next;
    Frame* frame;
    Lanes lanes;
};

struct LanesEnded {
    Lanes lanes;
};

class Warp {
public:
    Warp(Block& owner, unsigned position) : block(owner), number(position) { step_.warp = this; }
    Warp(const Warp&) = delete;
    Warp& operator=(const Warp&) = delete;
    ~Warp() { reportWork(); }

    void start(Lanes lanes);

    // Until every lane waits or has exited, or until it is another warp's turn.
    void run();

    Lanes alive() const { return alive_; }
    bool isReady() const { return readyLanes() != 0; }

    // The running lanes stop after their instruction, until they are released. The turn of the warp
    // that opens a barrier ends too, so that the first warp goes on first.
    void waitAtBarrier();
    void release(Lanes lanes) {
        atBarrier_ &= ~lanes;
        giveLoops(0);
    }

    // The result of bar.red, for lanes that still wait.
    void giveVotes(Lanes lanes, unsigned votes, unsigned voters);

    // Tells the observers, unless there are no lanes.
    void tellOf(BarrierUse::Kind kind, const void* barrier, Lanes lanes, uint64_t count = 0,
                bool isRelaxed = false) const;

    // How often it has branched back to the start of a loop.
    uint64_t loops() const { return loopsGiven_ - loopsLeft_; }

    // Call when no warp of the block can go on. Returns if no lanes of this one wait for each
    // other.
    void reportIfDivergent();

    // The rest are for the running instruction.

    const Step& step() const { return step_; }
    Frame& frame() const { return *frame_; }
    std::vector<Site> callers() const;

    // Whether anything wants to be told of its accesses, and how to tell them.
    bool isWatched() const { return isSampled_ || isObserved(); }
    void announce(const Request& request) const;

    // It has read a value that it may be waiting for another thread to change.
    void polled(uint64_t fingerprint);

    Block& block;
    const unsigned number;
    LocalMemory local;
    Lanes arrivedInCluster = 0;    // at the cluster's barrier, in its present phase
    Lanes waitingInCluster = 0;    // for that phase to end
    WarpSample* sample = nullptr;  // if the time model follows this block

private:
    static constexpr int kLoopsPerTurn = 1 << 14;
    static constexpr uint64_t kWorkPerReport = 1 << 14;

    Lanes readyLanes() const { return alive_ & ~(atBarrier_ | meeting_ | polling_); }
    void choosePath();
    void decideOnSampling();
    void giveLoops(int loops) { loopsGiven_ += loops - std::exchange(loopsLeft_, loops); }
    template <bool isTraced>
    void followPath();
    const ptx::Instruction* runNativeCode(const ptx::Instruction* next);
    void reportWork();
    void watchComparison();
    bool carryOut(const ptx::Instruction& instruction);
    const ptx::Instruction* branch(const ptx::Instruction& instruction);
    const ptx::Instruction* branchByIndex(const std::vector<const ptx::Instruction*>& targets);
    void split(Lanes lanes, const ptx::Instruction* target);
    void park(const ptx::Instruction* next, Frame* frame, Lanes lanes);
    void parkAt(const ptx::Instruction* next) { park(next, frame_, step_.lanes); }
    void end(Lanes lanes);

    // calls.cpp
    Frame& newFrame(const ptx::Function& function, Lanes lanes, Frame* caller);
    void call();
    void returnToCaller();
    void leaveFrame(Frame& frame, Lanes lanes);

    // meetings.cpp
    bool isMeetingComplete() const;
    void meet(Step& step);
    bool meetAcrossPaths();
    void meetAcrossPaths(Lanes group);

    // Each lane is in the running path, in one of paths_, or has exited.
    Step step_{};
    Frame* frame_ = nullptr;
    std::vector<Path> paths_;
    Lanes alive_ = 0;
    Lanes atBarrier_ = 0;
    Lanes meeting_ = 0;  // those that wait for other lanes of the warp
    Lanes polling_ = 0;  // those that let the others go first

    const ptx::Instruction* nextOtherPath_ = nullptr;
    int loopsLeft_ = 0;  // until its turn ends
    uint64_t loopsGiven_ = 0;
    bool isSampled_ = false;
    bool isPolling_ = false;
    RecentPolls recentPolls_;
    bool watchesComparisons_ = false;
    RecentPolls recentComparisons_;

    // For the compiler.
    bool feedsCompiler_ = false;
    uint64_t work_ = 0;  // in the interpreter, since the last report
    uint64_t blocksSinceReport_ = 0;

    std::vector<std::unique_ptr<Frame>> frames_;
    std::vector<Frame*> freeFrames_;
};

// The one that this CPU thread is running.
inline thread_local Warp* currentWarp = nullptr;

}  // namespace primer::emulator
