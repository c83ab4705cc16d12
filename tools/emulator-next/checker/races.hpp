// Finds a GPU thread's access and an earlier one to the same place, at least one a write, that
// nothing puts in order.
#pragma once

#include <array>
#include <optional>

#include "checker/faults.hpp"
#include "checker/shadow.hpp"
#include "checker/timeline.hpp"

namespace primer::emulator {

class RaceFinder {
public:
    explicit RaceFinder(Timeline& timeline) : timeline_(timeline) {}

    // Checks the access against the region's shadow, then records it there.
    void record(const Access& access, Region& region, const Running& self);

    // Call once the last write has happened.
    void settle() {
        if (suspect_) settleSuspect(*suspect_);
    }
    void dropSuspect() { suspect_.reset(); }
    bool isSettled() const { return !suspect_; }

    // How many have been found.
    size_t count() const { return count_; }

private:
    struct Conflict {
        Access access;
        const Region* region;
        Running self;
        Record earlier;
        bool earlierWrote;
    };

    // Threads that all store the same value, as in `*found = true`, do no harm. The new value is
    // not known until after the store, so the verdict waits.
    struct Suspect {
        Conflict conflict;
        std::array<char, 16> before;
    };

    struct Touch {
        const void* address;
        Record record;
    };

    __attribute__((noinline)) void examine(const Conflict& conflict, Record now);
    bool stylesConflict(const Conflict& conflict, Record now);
    void replace(Shadow& shadow, size_t cell, Record& slot, Record now, const Running& self);
    void checkScopes(const Access& atomic, const Region& region, const Running& self, Record now);
    void notePeeks(const Access& atomic, const Region& region, unsigned thread);
    void settleSuspect(Suspect suspect);
    void report(const Conflict& conflict);

    Timeline& timeline_;
    std::array<Touch, 4> recentReads_{};
    size_t readCount_ = 0;
    size_t count_ = 0;
    std::array<Touch, kMaxThreads> lastAtomics_{};
    Record lastSignal_;
    std::optional<Suspect> suspect_;
};

}  // namespace primer::emulator
