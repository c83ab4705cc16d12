// Finds a GPU thread's access and an earlier one to the same place, at least one a write, that
// nothing puts in order.
#pragma once

#include <array>
#include <bitset>
#include <unordered_map>

#include "checker/faults.hpp"
#include "checker/pending_copies.hpp"
#include "checker/shadow.hpp"
#include "checker/timeline.hpp"

namespace primer::emulator {

class RaceFinder {
public:
    RaceFinder(Timeline& timeline, const PendingCopies& copies)
        : timeline_(timeline), copies_(copies) {}

    // Checks the accesses of those lanes against the region's shadow, then records them there.
    void record(const Request& request, Region& region, Lanes lanes, const Running& warp);

    // Call when a block begins, or passes a barrier.
    void forgetStores() {
        if (!storers_.empty()) storers_.clear();
    }

    // How many have been found.
    size_t count() const { return count_; }

private:
    // The part of a request that lies in one region.
    struct Accesses {
        const Request& request;
        Region& region;
        Lanes lanes;
        const Running& warp;
        Record first;  // of lane 0
    };

    struct Conflict {
        const Accesses& accesses;
        unsigned lane;
        size_t cell;
        Record earlier;
        bool earlierWrote;

        Record later() const { return accesses.first.inLane(lane); }
        const char* cellAddress() const {
            return accesses.region.start + (cell << accesses.region.shadow->shift);
        }
    };

    struct LastAtomic {
        const void* address;
        Record record;
    };

    template <Access::Kind kind>
    void recordAll(const Accesses& accesses, Lanes lanes);
    __attribute__((noinline)) bool mayReplace(const Accesses& accesses, size_t cell, Record slot,
                                              unsigned thread);
    void beforeAtomics(const Accesses& accesses);
    void notePeek(Record read);

    // Returns whether the access only stores again what another thread has stored.
    __attribute__((noinline)) bool examine(const Conflict& conflict);
    bool stylesConflict(const Conflict& conflict);
    static bool storesSameValue(const Conflict& conflict);
    void report(const Conflict& conflict);
    faults::Party partyOf(Record record, bool wrote);

    Timeline& timeline_;
    const PendingCopies& copies_;
    size_t count_ = 0;
    std::array<Record, 4> recentReads_{};
    size_t readCount_ = 0;
    std::array<LastAtomic, kMaxThreads> lastAtomics_{};
    Record lastSignal_;
    // By cell, the threads that have all stored one value. Each of them may read it back.
    std::unordered_map<const char*, std::bitset<kMaxThreads>> storers_;
};

}  // namespace primer::emulator
