// Finds two accesses to one place, at least one a write, that nothing puts in order.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/faults.hpp"
#include "checker/shadow.hpp"

namespace primer::emulator {

class RaceFinder {
public:
    Ordering& ordering() { return ordering_; }

    // Checks the access against the region's shadow, then records it there.
    void record(const Access& access, const Region& region);

    // Call once the last write has happened.
    void settle() {
        if (suspect_) settleSuspect();
    }

private:
    struct Site {
        const void* address;
        bool isPeek;  // a read that only decides whether, or with what, to call an atomic
    };

    // Threads that all store the same value, as in `*found = true`, do no harm. The new value is
    // not known until after the store, so the verdict waits.
    struct Suspect {
        Access access;
        const Region* region;
        faults::Party earlier;
        std::array<char, 16> before;
    };

    struct Read {
        const void* address;
        Record record;
    };

    struct RecentSite {
        const void* address;
        uint16_t number;
    };

    uint16_t siteNumber(const void* address);
    __attribute__((noinline)) uint16_t lookUpSite(const void* address);
    __attribute__((noinline)) void recordContested(const Access& access, const Region& region,
                                                   size_t i, Record now);
    bool conflicts(Record earlier, Record now, bool earlierWrote, bool nowWrites,
                   bool isShared) const;
    faults::Party partyOf(Record record, bool wrote) const;
    __attribute__((noinline)) void notePeeks(const Access& atomic, const Region& region);
    __attribute__((noinline)) void checkCoveredWrite(const Access& atomic, const Region& region);
    void settleSuspect();

    Ordering ordering_;
    std::vector<Site> sites_{{nullptr, false}};
    std::unordered_map<const void*, uint16_t> siteNumbers_;
    std::array<RecentSite, 1024> recentSites_{};
    std::array<Read, 4> recentReads_{};
    size_t readCount_ = 0;
    std::optional<Suspect> suspect_;
    std::unordered_map<const void*, Record> coveredWrites_;  // by address
};

}  // namespace primer::emulator
