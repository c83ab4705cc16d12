// Most accesses go to the array that the same instruction used last time, and to a word whose last
// users are plainly ordered before them. Those cannot be faults, so the hooks record them without
// calling the checker.
#pragma once

#include <array>
#include <cstring>

#include "checker/ordering.hpp"
#include "checker/shadow.hpp"
#include "model/program_image.hpp"
#include "model/traffic.hpp"

namespace primer::emulator {

class Shortcuts {
public:
    // The checker found nothing wrong with this instruction's access to `region`.
    void allow(Site site, unsigned siteNumber, const Region& region, const Ordering& ordering) {
        ordering_ = &ordering;
        program_ = programImage().whole;
        const Shadow* shadow = region.shadow.get();
        const bool isSplit = region.space != Space::Constant && shadow->shift == 0;
        entries_[indexOf(site)] = {site,   epoch_,     region.start, region.bytes,
                                   shadow, siteNumber, region.space, isSplit};
    }

    // Call whenever the checker needs to see the next accesses itself.
    void revokeAll() { ++epoch_; }

    // Returns whether a GPU thread's access has been dealt with. Regions whose cells have been
    // split into bytes are rare, and their code would slow the others down, so they are tried
    // apart.
    template <size_t bytes, Access::Kind kind, bool isSplit>
    PRIMER_INLINE bool take(Site site, const void* address, unsigned thread) const {
        const Entry& entry = entries_[indexOf(site)];
        const auto offset = static_cast<size_t>(static_cast<const char*>(address) - entry.start);
        if (entry.site != site || entry.epoch != epoch_ || entry.isSplit != isSplit ||
            offset % bytes != 0 || offset >= (entry.bytes & ~(bytes - 1)))
            return false;
        if (kind == Access::Kind::Read && !isOrdinaryValue<bytes>(address)) return false;
        if (entry.space == Space::Constant) return kind == Access::Kind::Read;

        constexpr size_t kCellBytes = isSplit ? 1 : 4;
        constexpr size_t kCells = bytes / kCellBytes;
        if (kCells == 0) return false;
        const bool isRecorded =
            entry.space == Space::Shared
                ? record<kCells, kind, true>(entry, offset / kCellBytes, thread)
                : record<kCells, kind, false>(entry, offset / kCellBytes, thread);
        if (isRecorded) traffic.count(entry.space, kind, bytes, thread);
        return isRecorded;
    }

    // Host code's reads of ordinary memory matter only where a copy put bytes that had no value.
    AddressRange unwrittenOnHost;
    PRIMER_INLINE bool mayBeUnwritten(const void* address) const {
        return unwrittenOnHost.holds(address) && *static_cast<const char*>(address) == kFreshByte;
    }

private:
    struct alignas(64) Entry {
        Site site;
        uint64_t epoch;
        const char* start;
        size_t bytes;
        const Shadow* shadow;
        unsigned siteNumber;
        Space space;
        bool isSplit;
    };

    static constexpr size_t kEntries = 4096;

    static size_t indexOf(Site site) { return reinterpret_cast<uintptr_t>(site) / 4 % kEntries; }

    // Neither never-written bytes, nor a pointer to the host's constants.
    template <size_t bytes>
    PRIMER_INLINE bool isOrdinaryValue(const void* address) const {
        constexpr size_t kTested = std::min<size_t>(bytes, 4);
        constexpr std::array<char, 4> kFresh{kFreshByte, kFreshByte, kFreshByte, kFreshByte};
        return std::memcmp(address, kFresh.data(), kTested) != 0 &&
               (bytes != sizeof(void*) || !program_.holds(*static_cast<void* const*>(address)));
    }

    template <size_t cells, Access::Kind kind, bool isShared>
    PRIMER_INLINE bool record(const Entry& entry, size_t first, unsigned thread) const {
        const Shadow& shadow = *entry.shadow;
        const auto isBefore = [&](const Records& records, size_t cell) {
            return !records.exist() ||
                   ordering_->isPlainlyBefore(records.at(cell), isShared, thread);
        };
        for (size_t cell = first; cell != first + cells; ++cell) {
            if (!isBefore(shadow.writes, cell) || !isBefore(shadow.updates, cell)) return false;
            if (isBefore(shadow.reads, cell)) {
                (kind == Access::Kind::Read ? shadow.reads : shadow.writes).at(cell) =
                    Record(ordering_->now(), thread, entry.siteNumber, Record::Plain);
            } else if (kind == Access::Kind::Write ||
                       !ordering_->mayStayAsReader(shadow.reads.at(cell), thread)) {
                return false;
            }
        }
        return true;
    }

    std::array<Entry, kEntries> entries_{};
    uint64_t epoch_ = 0;
    const Ordering* ordering_ = nullptr;
    AddressRange program_;
};

inline Shortcuts shortcuts;

}  // namespace primer::emulator
