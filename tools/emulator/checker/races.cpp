#include "checker/races.hpp"

#include <cstring>

#include "checker/shortcuts.hpp"
#include "runtime/messages.hpp"

namespace primer::emulator {

inline uint16_t RaceFinder::siteNumber(const void* address) {
    RecentSite& recent =
        recentSites_[reinterpret_cast<uintptr_t>(address) / 4 % recentSites_.size()];
    if (recent.address != address) recent = {address, lookUpSite(address)};
    return recent.number;
}

uint16_t RaceFinder::lookUpSite(const void* address) {
    const auto [entry, isNew] =
        siteNumbers_.try_emplace(address, static_cast<uint16_t>(sites_.size()));
    if (isNew) sites_.push_back({address, false});
    if (sites_.size() > UINT16_MAX)
        stop("the checker follows at most 65535 loads and stores in device code\n");
    return entry->second;
}

inline bool RaceFinder::conflicts(Record earlier, Record now, bool earlierWrote, bool nowWrites,
                                  bool isShared) const {
    if (!ordering_.isConcurrent(earlier, isShared)) return false;
    if (earlierWrote && nowWrites) {
        return earlier.style() == Record::Plain || now.style() == Record::Plain ||
               (earlier.style() == Record::Volatile && now.style() == Record::Volatile);
    }
    const Record read = earlierWrote ? now : earlier;
    const Record write = earlierWrote ? earlier : now;
    if (write.style() == Record::Atomic)
        return read.style() == Record::Plain && !sites_[read.site()].isPeek;
    // A volatile flag in global memory is a fair signal. In shared memory, volatile is the old way
    // to skip a barrier within a warp, which has been unsafe since Volta.
    return read.style() == Record::Plain || write.style() == Record::Plain || isShared;
}

faults::Party RaceFinder::partyOf(Record record, bool wrote) const {
    return {sites_[record.site()].address, ordering_.blockOf(record), record.thread(), wrote};
}

// As in `old = *p; do { ... atomicCAS(p, ...) } while` and `if (x > *p) atomicMax(p, x)`.
void RaceFinder::notePeeks(const Access& atomic, const Region& region) {
    if (atomic.atomic == Atomic::Accumulate) return;
    // A read that took a shortcut is only in the shadow.
    const Record lastRead =
        region.shadow->reads[(atomic.address - region.start) >> region.shadow->shift];
    if (lastRead.thread() == running.thread && lastRead.time() == ordering_.now())
        sites_[lastRead.site()].isPeek = true;
    for (const Read& read : recentReads_) {
        if (read.address == atomic.address && read.record.thread() == running.thread &&
            read.record.time() == ordering_.now()) {
            sites_[read.record.site()].isPeek = true;
        }
    }
}

// As in `if (i == 0) *sum = 0; ... atomicAdd(sum, x)`. The writer's own atomic takes the write's
// place in the shadow, yet other threads' atomics still race with that write.
void RaceFinder::checkCoveredWrite(const Access& atomic, const Region& region) {
    const bool isShared = region.space == Space::Shared;
    const auto covered = coveredWrites_.find(atomic.address);
    if (covered != coveredWrites_.end() && ordering_.isConcurrent(covered->second, isShared))
        faults::race(atomic, region, partyOf(covered->second, true));

    const Record lastWrite =
        region.shadow->writes[(atomic.address - region.start) >> region.shadow->shift];
    const bool mayStillRace =
        isShared ? ordering_.isSinceBarrier(lastWrite) : ordering_.isInThisBlock(lastWrite);
    if (lastWrite.style() == Record::Plain && mayStillRace)
        coveredWrites_[atomic.address] = lastWrite;
}

void RaceFinder::record(const Access& access, const Region& region) {
    const bool writes = access.kind != Access::Kind::Read;
    const bool isAtomic = access.kind == Access::Kind::Atomic;
    const bool isShared = region.space == Space::Shared;
    const Record now{ordering_.now(), running.thread, siteNumber(access.site),
                     isAtomic            ? Record::Atomic
                     : access.isVolatile ? Record::Volatile
                                         : Record::Plain};
    if (isAtomic) notePeeks(access, region);
    if (isAtomic || (access.isVolatile && !writes)) ordering_.acquired();
    if (isAtomic) checkCoveredWrite(access, region);
    if (!writes) recentReads_[readCount_++ % recentReads_.size()] = {access.address, now};

    Shadow& shadow = *region.shadow;
    (writes ? shadow.everWritten : shadow.everRead) = true;
    const auto offset = static_cast<size_t>(access.address - region.start);
    const size_t end = (offset + access.bytes) >> shadow.shift;
    for (size_t i = offset >> shadow.shift; i < end; ++i) {
        const Record lastWrite = shadow.everWritten ? shadow.writes[i] : Record{};
        const Record lastRead = shadow.everRead ? shadow.reads[i] : Record{};
        if (ordering_.isConcurrent(lastWrite, isShared) ||
            ordering_.isConcurrent(lastRead, isShared)) {
            recordContested(access, region, i, now);
        } else {
            (writes ? shadow.writes : shadow.reads)[i] = now;
        }
    }

    const bool isRoutine = now.style() == Record::Plain && !isShared && shadow.shift == 2 &&
                           (writes || shadow.allSetByHost);
    if (suspect_) {
        shortcuts.revokeAll();
    } else if (isRoutine && observerCount == 1) {
        shortcuts.allow(access.site, now.site(), region, ordering_);
    }
}

void RaceFinder::recordContested(const Access& access, const Region& region, size_t i, Record now) {
    const bool writes = access.kind != Access::Kind::Read;
    const bool isAtomic = access.kind == Access::Kind::Atomic;
    const bool isShared = region.space == Space::Shared;
    const Shadow& shadow = *region.shadow;
    const Record lastWrite = shadow.everWritten ? shadow.writes[i] : Record{};

    if (conflicts(lastWrite, now, true, writes, isShared)) {
        const bool mayRepeatValue = access.kind == Access::Kind::Write &&
                                    lastWrite.style() != Record::Atomic && access.bytes <= 16;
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

void RaceFinder::settleSuspect() {
    if (suspect_ && std::memcmp(suspect_->before.data(), suspect_->access.address,
                                suspect_->access.bytes) != 0) {
        faults::race(suspect_->access, *suspect_->region, suspect_->earlier);
    }
    suspect_.reset();
}

}  // namespace primer::emulator
