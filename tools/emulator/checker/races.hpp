// Finds a GPU thread's access and an earlier one to the same place, at least one a write, that
// nothing puts in order.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <unordered_map>

#include "checker/async_work.hpp"
#include "checker/mbarrier_checks.hpp"

namespace primer::emulator {

class RaceFinder {
public:
    enum Reach { BetweenBlocks, BetweenWarps, WithinWarp };

    // Checks the accesses of those lanes against the region's shadow, then records them there.
    void record(const Request& request, Region& region, Lanes lanes, const Running& warp);

    // Call when a block ends, or passes a barrier.
    void forgetBlock() {
        deferredCount_ = 0;
        if (!storers_.empty()) storers_.clear();
    }

    // The first race to show is often within a warp, while its cause, and so its fix, is a race
    // between warps or blocks. So races are held for a while, and the widest is reported first.
    void reportHeld();

    std::multimap<Reach, Fault> held;
    size_t count = 0;  // of those found

private:
    struct Conflict {
        unsigned lane;
        Record earlier;
        bool earlierWrote;
    };

    bool addToSweep();
    bool defer(Lanes lanes);
    template <Access::Kind kind>
    void recordAll(Lanes lanes);
    __attribute__((noinline)) bool mayReplace(size_t cell, Record slot, unsigned thread);
    __attribute__((noinline)) void examineCell(unsigned lane, size_t cell);
    void beforeAtomics(Lanes lanes);

    // Returns whether the access only stores again what another thread has stored.
    bool examine(const Conflict& conflict, size_t cell);
    bool stylesConflict(const Conflict& conflict);
    bool storesSameValue(const Conflict& conflict) const;

    // race_reports.cpp
    void reportConflict(const Conflict& conflict);
    bool reportIfAsynchronous(const Conflict& conflict);
    void checkProxyFence(Lanes lanes);
    void holdRace(const Conflict& conflict);
    std::string adviceOn(const Conflict& conflict, Reach reach) const;
    Running threadOf(Record record) const;
    Fault faultOf(FaultId kind, const Conflict& conflict, const char* earlierDoes,
                  const faults::Advice& advice) const;

    Timeline& timeline_ = lasting<Timeline>();
    Ordering& ordering_ = timeline_.ordering;

    // What is being recorded.
    const Request* request_ = nullptr;
    Region* region_ = nullptr;
    const Running* warp_ = nullptr;
    Record first_;  // of lane 0

    std::vector<std::pair<Request, Record>> deferred_;  // of which only the first are in use
    size_t deferredCount_ = 0;
    std::array<Record, 4> recentReads_{};
    size_t readCount_ = 0;
    std::array<std::pair<const char*, Record>, Record::kNoThread>
        lastAtomics_{};  // with their addresses
    Record lastSignal_;
    // By word, the threads that have all stored one value. Each of them may read it back.
    std::unordered_map<const char*, std::bitset<kMaxThreads>> storers_;
};

}  // namespace primer::emulator
