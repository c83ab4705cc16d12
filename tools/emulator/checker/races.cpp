#include "checker/races.hpp"

#include <cstring>

#include "runtime/messages.hpp"

namespace primer::emulator {

uint16_t RaceFinder::siteNumber(const void* address) {
    uint16_t& recent = recentSites_[reinterpret_cast<uintptr_t>(address) / 4 % recentSites_.size()];
    if (sites_[recent].address == address) return recent;
    const auto [entry, isNew] =
        siteNumbers_.try_emplace(address, static_cast<uint16_t>(sites_.size()));
    if (isNew) sites_.push_back({address, false});
    if (sites_.size() > UINT16_MAX)
        stop("the checker follows at most 65535 loads and stores in device code\n");
    return recent = entry->second;
}

inline bool RaceFinder::conflicts(Record earlier, Record now, bool earlierWrote, bool nowWrites,
                                  bool isShared) const {
    if (!ordering_.isConcurrent(earlier, isShared)) return false;
    if (earlierWrote && nowWrites) {
        return earlier.style == Record::Plain || now.style == Record::Plain ||
               (earlier.style == Record::Volatile && now.style == Record::Volatile);
    }
    const Record read = earlierWrote ? now : earlier;
    const Record write = earlierWrote ? earlier : now;
    if (write.style == Record::Atomic)
        return read.style == Record::Plain && !sites_[read.site].isPeek;
    // A volatile flag in global memory is a fair signal. In shared memory, volatile is the old way
    // to skip a barrier within a warp, which has been unsafe since Volta.
    return read.style == Record::Plain || write.style == Record::Plain || isShared;
}

faults::Party RaceFinder::partyOf(Record record, bool wrote) const {
    return {sites_[record.site].address, ordering_.blockOf(record),
            static_cast<unsigned>(record.thread), wrote};
}

// As in `old = *p; do { ... atomicCAS(p, ...) } while` and `if (x > *p) atomicMax(p, x)`.
void RaceFinder::notePeeks(const Access& atomic) {
    if (atomic.atomic == Atomic::Accumulate) return;
    for (const Read& read : recentReads_) {
        if (read.address == atomic.address && read.record.thread == running.thread &&
            read.record.time == ordering_.now()) {
            sites_[read.record.site].isPeek = true;
        }
    }
}

void RaceFinder::record(const Access& access, const Region& region) {
    const bool writes = access.kind != Access::Kind::Read;
    const bool isAtomic = access.kind == Access::Kind::Atomic;
    const bool isShared = region.space == Space::Shared;
    const Record now{ordering_.now(), running.thread, siteNumber(access.site),
                     isAtomic            ? Record::Atomic
                     : access.isVolatile ? Record::Volatile
                                         : Record::Plain};
    if (isAtomic) notePeeks(access);
    if (isAtomic || (access.isVolatile && !writes)) ordering_.acquired();
    if (!writes) recentReads_[readCount_++ % recentReads_.size()] = {access.address, now};

    Shadow& shadow = *region.shadow;
    shadow.everWritten = shadow.everWritten || writes;
    const auto offset = static_cast<size_t>(access.address - region.start);
    for (size_t i = offset >> shadow.shift; i < (offset + access.bytes) >> shadow.shift; ++i) {
        const Record lastWrite = shadow.everWritten ? shadow.writes[i] : Record{};
        if (conflicts(lastWrite, now, true, writes, isShared)) {
            const bool mayRepeatValue = access.kind == Access::Kind::Write &&
                                        lastWrite.style != Record::Atomic && access.bytes <= 16;
            if (!mayRepeatValue) faults::race(access, region, partyOf(lastWrite, true));
            suspect_ = {access, &region, partyOf(lastWrite, true), {}};
            std::memcpy(suspect_->before.data(), access.address, access.bytes);
        } else if (writes && conflicts(shadow.reads[i], now, false, true, isShared)) {
            faults::race(access, region, partyOf(shadow.reads[i], false));
        }

        // There is room for one reader and one writer. An earlier one that is still unordered is
        // the one that a later access is most likely to conflict with, so it stays.
        Record& slot = writes ? shadow.writes[i] : shadow.reads[i];
        const bool keepsEarlier = (!writes || isAtomic) && ordering_.isConcurrent(slot, isShared);
        if (!keepsEarlier) slot = now;
    }
}

void RaceFinder::settleSuspect() {
    if (suspect_ && std::memcmp(suspect_->before.data(), suspect_->access.address,
                                suspect_->access.bytes) != 0) {
        faults::race(suspect_->access, *suspect_->region, suspect_->earlier);
    }
    suspect_.reset();
}

}  // namespace primer::emulator
