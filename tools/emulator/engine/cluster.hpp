// Blocks that run at the same time, and can reach each other's shared memory. In most launches,
// each block is a cluster by itself. A cluster that has stopped is plain data, and can go on at any
// time.
#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "engine/launch_state.hpp"

namespace primer::emulator {

class Block;

class Cluster {
public:
    enum class State { Running, Ended, AtGridBarrier, Polling };

    // Where a thread waits.
    struct Wait {
        Running thread;
        std::vector<Site> callers;
    };

    explicit Cluster(LaunchState& of);
    ~Cluster();

    void start(uint64_t turn);

    // Until it ends, or waits for something outside it.
    State run();

    State state() const { return state_; }
    const Wait& wait() const { return wait_; }
    unsigned size() const { return blocks_.size(); }
    Block& block(unsigned rank) const { return *blocks_[rank]; }

    // The rest are for the running warp.

    // barrier.cluster. Threads that have exited count as having arrived.
    void arrive(Warp& warp, Lanes lanes, bool isRelaxed);
    void waitAtBarrier(Warp& warp);
    void lanesExited(Warp& warp, Lanes lanes);

    void noteWait(const Warp& warp);
    void sawProgress() {
        pollsInVain = 0;
        pollsLeft_ = 1;
        pollsMemory = pollsMbarrier = false;
    }
    void polledInVain(const Warp& warp);

    LaunchState& launch;
    uint64_t pollsInVain = 0;  // in a row
    bool pollsMemory = false;  // in those
    bool pollsMbarrier = false;
    bool pollsHostMemory = false;
    bool readsClock = false;

private:
    void runRound();
    void openIfComplete();
    [[noreturn]] void reportStall();

    std::vector<std::unique_ptr<Block>> blocks_;
    State state_ = State::Ended;
    Wait wait_;
    uint64_t pollsLeft_ = 0;
    bool hasArrivals_ = false;
};

}  // namespace primer::emulator
