// The order that fences give. A fence orders nothing by itself. What came before it is published by
// a later atomic or volatile write, and only to the threads that then read that location.
#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "checker/record.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

// Which of one block's accesses have been published: those before these times.
struct Published {
    Time byAll = 0;
    std::map<unsigned, Time> byWarp;
    std::map<unsigned, Time> byThread;

    bool covers(Record record) const;
};

// The running block's fences of one scope.
class Fences {
public:
    // A thread's fence also covers what its warp and its block did before it last met them.
    struct Cover {
        Time own;
        Time warp;
        Time block;
    };

    void add(unsigned thread, Cover cover);
    void lanesMet(unsigned warp, unsigned lanes);
    void barrierPassed() { beforeBarrier_ = latest_; }

    // The thread gives a signal. Returns whether any fence since `blockStart` precedes it.
    bool publish(unsigned thread, Time blockStart, Published& published) const;

private:
    std::array<Cover, kMaxThreads> ofThread_{};
    // Any thread can give the signal for a fence that another made before they met.
    std::array<Time, kMaxThreads / kLanes> beforeMeeting_{};
    Time beforeBarrier_ = 0;
    Time latest_ = 0;
};

class Signals {
public:
    void launchBegan(bool hasRivals);
    void blockBegan(uint64_t turn, Time now);
    void barrierPassed();
    void lanesMet(unsigned warp, unsigned lanes);
    void fenced(unsigned thread, Scope scope, Fences::Cover cover);

    // An atomic or volatile write, and read.
    void give(unsigned thread, const void* address, Time now);
    void take(unsigned thread, const void* address, bool isShared);

    // When the latest signal that the thread knows of was given.
    Time knownTo(unsigned thread) const { return std::max(ofThread_[thread], ofBlock_); }

    // Whether an access by the block that ran in `turn` has been published to the thread.
    bool hasReached(Record record, uint64_t turn, unsigned thread) const;

private:
    Fences anyFences_;
    Fences deviceFences_;
    Published withinBlock_;
    std::map<uint64_t, Published> acrossBlocks_;     // by turn
    std::unordered_map<uintptr_t, Time> lastGiven_;  // by location
    uint64_t turn_ = 0;
    Time blockStart_ = 0;
    bool hasFenced_ = false;

    std::array<Time, kMaxThreads> ofThread_{};
    Time ofAnyThread_ = 0;
    Time ofBlock_ = 0;
};

}  // namespace primer::emulator
