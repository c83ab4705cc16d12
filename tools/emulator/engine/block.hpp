// One block of a launch: its warps, its shared memory and its barriers. Each warp runs as far as it
// can before the next one starts. A block that has stopped is plain data, and can go on at any
// time.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "engine/engine.hpp"
#include "engine/launch_state.hpp"
#include "engine/warp.hpp"

namespace primer::emulator {

class Block {
public:
    enum class State { Running, Ended, AtGridBarrier, Polling };

    // Where a thread waits.
    struct Wait {
        Running thread;
        std::vector<Site> callers;
    };

    explicit Block(LaunchState& of);

    // One block does this for the launch, before any starts.
    void runPrologue();

    void start(uint64_t turn);

    // Until it ends, or waits for something outside it.
    State run();

    State state() const { return state_; }
    const Wait& wait() const { return wait_; }

    // The rest are for the running warp.

    const ptx::Program& program() const { return *launch.grid.kernel->program; }
    char* sharedMemory() { return shared_.front().bytes.data(); }
    size_t sharedBytes() const { return sharedBytes_; }

    // With no `threads`, the barrier waits for all that have not exited.
    void arrive(Warp& warp, Lanes lanes, unsigned barrier, unsigned threads, Lanes votes);
    void lanesExited(Warp& warp);

    // The block stops when its next barrier opens.
    void requestGridBarrier(const Warp& warp);

    void sawProgress() {
        pollsInVain = 0;
        pollsLeft_ = 1;
    }
    void polledInVain(const Warp& warp);

    LaunchState& launch;
    uint3 index{};
    uint64_t pollsInVain = 0;  // in a row
    bool pollsHostMemory = false;
    bool readsClock = false;

private:
    static constexpr unsigned kBarriers = 16 + 32;  // PTX's, and those of large tiles

    struct Barrier {
        std::array<Lanes, kMaxWarps> lanes{};
        uint32_t warps = 0;  // those whose lanes have all arrived
        unsigned threads = 0;
        unsigned votes = 0;
        unsigned voters = 0;
    };

    struct alignas(1024) SharedPiece {
        std::array<char, 1024> bytes;
    };

    void openIfComplete(unsigned barrier, const Warp& warp);
    void runRound();
    [[noreturn]] void reportDeadlock();

    Running identity_;
    State state_ = State::Ended;
    Wait wait_;
    bool wantsGridBarrier_ = false;
    uint64_t pollsLeft_ = 0;

    std::deque<Warp> storage_;
    std::vector<Warp*> warps_;  // in the order of their turns
    uint32_t liveWarps_ = 0;
    std::array<Barrier, kBarriers> barriers_{};
    uint64_t barriersInUse_ = 0;
    Site barrierSite_ = nullptr;
    size_t sharedBytes_;
    std::vector<SharedPiece> shared_;
};

}  // namespace primer::emulator
