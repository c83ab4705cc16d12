// One block of a launch: its warps, its shared memory and its barriers. Each warp runs as far as it
// can before the next one starts.
#pragma once

#include <array>
#include <deque>

#include "engine/cluster.hpp"
#include "engine/warp.hpp"
#include "engine/window.hpp"
#include "timing/demand.hpp"

namespace primer::emulator {

class Block {
public:
    static constexpr unsigned kBarriers = 16 + 32;  // PTX's, and then those of large tiles

    Block(Cluster& of, unsigned place);
    ~Block();

    // One block does this for the launch, before any starts.
    void runPrologue();

    // `turn` is the cluster's.
    void start(uint64_t turn);
    void resume(bool isPastGridBarrier);

    // Gives each warp a turn. Returns whether any could run.
    bool runRound();

    bool isLive() const { return liveWarps_ != 0; }
    bool isAtGridBarrier() const { return isAtGridBarrier_; }
    const std::vector<Warp*>& warps() const { return warps_; }
    const Running& identity() const { return identity_; }
    [[noreturn]] void reportDeadlock();

    // The rest are for the running warp.

    const ptx::Program& program() const { return program_; }
    char* sharedMemory() { return shared_.front().bytes.data(); }
    size_t sharedBytes() const { return sharedBytes_; }

    // The running lanes arrive, and wait unless their instruction goes on. With no `threads`, the
    // barrier waits for all that have not exited.
    void arrive(Warp& warp, unsigned barrier, unsigned threads);
    void lanesExited(Warp& warp, Lanes lanes);

    // The block stops when its next barrier opens.
    void requestGridBarrier(const Warp& warp);

    // setmaxnreg
    void setRegisters(const Warp& warp, unsigned count);

    void sawProgress() { cluster.sawProgress(); }

    Cluster& cluster;
    LaunchState& launch;
    const unsigned rank;
    uint3 index{};
    const ptx::Instruction* lastBarrier = nullptr;  // that a warp has waited at
    std::vector<Window> windows;  // where each instruction last went, for native code

private:
    struct Barrier {
        struct Arrivals {
            Lanes lanes;
            Lanes waiters;
        };
        std::array<Arrivals, kMaxWarps> arrivals{};
        uint32_t warps = 0;    // those whose lanes have all arrived
        uint32_t passers = 0;  // those in which some did not wait
        unsigned threads = 0;
        unsigned votes = 0;
        unsigned voters = 0;
    };

    struct alignas(1024) SharedPiece {
        std::array<char, 1024> bytes;
    };

    void openIfComplete(unsigned barrier, const Warp& warp);
    void open(unsigned barrier);
    void enter();
    void requireEnoughRegisters() const;
    void countLoops();

    const ptx::Program& program_ = *launch.grid.kernel->program;
    Running identity_;
    bool wantsGridBarrier_ = false;
    bool isAtGridBarrier_ = false;
    std::array<unsigned, kMaxWarps> registers_{};  // of each thread, if the warp has set that
    Site lastRegisterRequest_ = nullptr;

    std::deque<Warp> storage_;
    std::vector<Warp*> warps_;  // in the order of their turns
    uint32_t liveWarps_ = 0;
    LoopCounts loops_;  // of all the blocks that this object has run
    std::array<Barrier, kBarriers> barriers_{};
    uint64_t barriersInUse_ = 0;
    size_t sharedBytes_;
    std::vector<SharedPiece> shared_;
};

}  // namespace primer::emulator
