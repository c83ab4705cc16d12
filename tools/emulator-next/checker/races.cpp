#include "checker/races.hpp"

#include <cstring>
#include <utility>

#include "checker/missing_waits.hpp"

namespace primer::emulator {

void RaceFinder::record(const Access& access, Region& region, const Running& self) {
    Ordering& ordering = timeline_.ordering;
    const bool isAtomic = access.kind == Access::Kind::Atomic;
    const bool isShared = region.space == Space::Shared;
    const Record now{ordering.now(), self.thread, timeline_.sites.numberOf(access.site),
                     isAtomic              ? Record::Atomic
                     : access.isVolatile() ? Record::Volatile
                                           : Record::Plain};
    if (isAtomic) {
        notePeeks(access, region, self.thread);
        checkScopes(access, region, self, now);
        lastAtomics_[self.thread] = {access.address, now};
    }
    if (!access.writes()) recentReads_[readCount_++ % recentReads_.size()] = {access.address, now};

    Shadow& shadow = *region.shadow;
    if (!shadow.setAside.empty()) shadow.dropSetAsideBefore(timeline_.history.horizonOf(nullptr));
    shadow.lastUse = now.time();
    const Records& records = shadow.recordsFor(access.kind);
    const size_t offset = region.offsetOf(access.address);
    for (size_t cell = offset >> shadow.shift; cell < (offset + access.bytes) >> shadow.shift;
         ++cell) {
        shadow.forEachRival(cell, access.kind, [&](Record earlier, bool wrote) {
            if (!ordering.isPlainlyBefore(earlier, isShared, self.thread))
                examine({access, &region, self, earlier, wrote}, now);
        });
        Record& slot = records.at(cell);
        if (access.kind == Access::Kind::Write) {
            slot = now;
            if (shadow.updates[cell].time() != 0) shadow.updates.at(cell) = {};
        } else if (ordering.isPlainlyBefore(slot, isShared, self.thread)) {
            slot = now;
        } else {
            replace(shadow, cell, slot, now, self);
        }
    }

    // Only now, because a signal cannot order the access that reads it.
    if (!now.isSignal()) return;
    lastSignal_ = now;
    if (access.kind != Access::Kind::Write)
        ordering.signals().take(self.thread, access.address, isShared);
    if (access.writes()) ordering.signals().give(self.thread, access.address, now.time());
}

void RaceFinder::replace(Shadow& shadow, size_t cell, Record& slot, Record now,
                         const Running& self) {
    if (timeline_.ordering.isInThisLaunch(slot)) {
        if (timeline_.ordering.isUnordered(slot, self.thread)) return;  // see mayStayAsReader
    } else if (const Operation* rival = timeline_.history.rivalOf(slot, self.operation)) {
        shadow.keepAside(cell, slot, rival->stream.id);
    }
    slot = now;
}

bool RaceFinder::stylesConflict(const Conflict& conflict, Record now) {
    const Record earlier = conflict.earlier;
    if (conflict.earlierWrote && conflict.access.writes()) {
        // The thread that took a counter's last ticket may reset it. If it was not the last, the
        // next atomic finds this write.
        const Touch& own = lastAtomics_[now.thread()];
        if (earlier.style() == Record::Atomic && own.address == conflict.access.address &&
            timeline_.ordering.isInThisBlock(own.record))
            return false;
        return !earlier.isSignal() || !now.isSignal() || earlier.style() == now.style();
    }
    const Record read = conflict.earlierWrote ? now : earlier;
    const Record write = conflict.earlierWrote ? earlier : now;
    if (write.style() == Record::Atomic)
        return !read.isSignal() && !timeline_.sites[read.site()].isPeek;
    // A volatile flag in global memory is a fair signal. In shared memory, volatile is the old way
    // to skip a barrier within a warp, which has been unsafe since Volta.
    return !read.isSignal() || !write.isSignal() || conflict.region->space == Space::Shared;
}

void RaceFinder::examine(const Conflict& conflict, Record now) {
    Ordering& ordering = timeline_.ordering;
    const Record earlier = conflict.earlier;
    const bool isUnordered =
        ordering.isInThisLaunch(earlier)
            ? ordering.isUnordered(earlier, now.thread())
            : earlier.time() > ordering.signals().knownTo(now.thread()) &&
                  timeline_.history.rivalOf(earlier, conflict.self.operation) != nullptr;
    if (!isUnordered || !stylesConflict(conflict, now)) return;

    const Access& access = conflict.access;
    const bool repeatsWrite = conflict.earlierWrote && access.kind == Access::Kind::Write &&
                              earlier.style() != Record::Atomic && access.bytes <= 16 &&
                              access.manner != Access::Manner::Tile;
    if (repeatsWrite) {
        suspect_ = {conflict, {}};
        std::memcpy(suspect_->before.data(), access.address, access.bytes);
    } else if (!suspect_) {
        report(conflict);
    }
}

// Atomics of different blocks are atomic to each other only if both have the device's scope.
void RaceFinder::checkScopes(const Access& atomic, const Region& region, const Running& self,
                             Record now) {
    if (region.space == Space::Shared) return;
    const Ordering& ordering = timeline_.ordering;
    const Record earlier =
        region.shadow->updates[region.offsetOf(atomic.address) >> region.shadow->shift];
    timeline_.sites[now.site()].isBlockScoped = atomic.scope == Scope::Block;
    const Sites::Entry& other = timeline_.sites[earlier.site()];
    if ((atomic.scope == Scope::Block || other.isBlockScoped) && ordering.isInThisLaunch(earlier) &&
        !ordering.isInThisBlock(earlier) && ordering.isUnordered(earlier, self.thread)) {
        faults::narrowScope(atomic, region, self,
                            {other.site, ordering.blockOf(earlier), earlier.thread(), true});
    }
}

// As in `old = *p; do { ... atomicCAS(p, ...) } while` and `if (x > *p) atomicMax(p, x)`.
void RaceFinder::notePeeks(const Access& atomic, const Region& region, unsigned thread) {
    if (atomic.atomic == Atomic::Accumulate) return;
    const auto markIfOwn = [&](Record read) {
        if (read.thread() == thread && read.time() == timeline_.ordering.now() && read.site() != 0)
            timeline_.sites[read.site()].isPeek = true;
    };
    // A read that took a shortcut is only in the shadow.
    markIfOwn(region.shadow->reads[region.offsetOf(atomic.address) >> region.shadow->shift]);
    for (const Touch& read : recentReads_) {
        if (read.address == atomic.address) markIfOwn(read.record);
    }
}

void RaceFinder::settleSuspect(Suspect suspect) {
    suspect_.reset();
    const Access& access = suspect.conflict.access;
    if (std::memcmp(suspect.before.data(), access.address, access.bytes) != 0)
        report(suspect.conflict);
}

void RaceFinder::report(const Conflict& conflict) {
    ++count_;
    const Record earlier = conflict.earlier;
    const Site site = timeline_.sites[earlier.site()].site;
    if (timeline_.ordering.isInThisLaunch(earlier)) {
        faults::race(
            conflict.access, *conflict.region, conflict.self,
            {site, timeline_.ordering.blockOf(earlier), earlier.thread(), conflict.earlierWrote},
            timeline_.ordering.isInThisLaunch(lastSignal_));
        return;
    }
    const Operation* rival = timeline_.history.rivalOf(earlier, conflict.self.operation);
    faults::missingWait(conflict.access, *conflict.region, conflict.self.operation,
                        {rival, site, conflict.earlierWrote}, conflict.self);
}

}  // namespace primer::emulator
