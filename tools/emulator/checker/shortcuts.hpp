// Most accesses are a launch's first touch of a word in an array that the same instruction used
// last time. Those cannot be faults, so the hooks record them without calling the checker.
#pragma once

#include <array>

#include "checker/shadow.hpp"
#include "runtime/memory.hpp"

namespace primer::emulator {

class Shortcuts {
public:
    // The checker found nothing wrong with this instruction's access to `region`.
    void allow(const void* site, unsigned siteNumber, const Region& region,
               const Ordering& ordering) {
        ordering_ = &ordering;
        entries_[indexOf(site)] = {
            site, epoch_, region.start, region.bytes / 4, region.shadow.get(), siteNumber};
    }

    // Call whenever the checker needs to see the next accesses itself.
    void revokeAll() { ++epoch_; }

    // Returns whether the 4-byte access has been dealt with.
    PRIMER_INLINE bool take(const void* site, const void* address, bool writes) const {
        const Entry& entry = entries_[indexOf(site)];
        const auto offset = static_cast<size_t>(static_cast<const char*>(address) - entry.start);
        const size_t word = offset / 4;
        if (entry.site != site || entry.epoch != epoch_ || offset % 4 != 0 || word >= entry.words)
            return false;
        const Shadow& shadow = *entry.shadow;
        if (shadow.everWritten && ordering_->isInThisLaunch(shadow.writes[word])) return false;
        if (shadow.everRead && ordering_->isInThisLaunch(shadow.reads[word])) return false;
        (writes ? shadow.writes : shadow.reads)[word] =
            Record(ordering_->now(), running.thread, entry.siteNumber, Record::Plain);
        return true;
    }

private:
    struct Entry {
        const void* site;
        uint64_t epoch;
        const char* start;
        size_t words;
        const Shadow* shadow;
        unsigned siteNumber;
    };

    static size_t indexOf(const void* site) { return reinterpret_cast<uintptr_t>(site) / 4 % 256; }

    std::array<Entry, 256> entries_{};
    uint64_t epoch_ = 0;
    const Ordering* ordering_ = nullptr;
};

inline Shortcuts shortcuts;

}  // namespace primer::emulator
