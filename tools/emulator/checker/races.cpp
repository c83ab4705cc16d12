#include "checker/races.hpp"

#include <cstring>

#include "checker/missing_waits.hpp"
#include "checker/phrases.hpp"

namespace primer::emulator {
namespace {

Record::Style styleOf(const Access& access) {
    if (access.kind == Access::Kind::Atomic) return Record::Atomic;
    if (access.isVolatile()) return Record::Volatile;
    const bool waitsAtBarrier = access.manner == Access::Manner::Barrier && !access.writes();
    return access.manner == Access::Manner::Strong || waitsAtBarrier ? Record::Strong
                                                                     : Record::Plain;
}

Lanes lanesWithAddressOf(unsigned lane, const Request& request, Lanes lanes) {
    Lanes same = 0;
    forEachLane(lanes, [&](unsigned other) {
        if (request.addresses[other] == request.addresses[lane]) same |= 1U << other;
    });
    return same;
}

}  // namespace

void RaceFinder::record(const Request& request, Region& region, Lanes lanes, const Running& warp) {
    const Access& access = request.access;
    Ordering& ordering = timeline_.ordering;
    const Record first{ordering.now(), warp.thread, timeline_.sites.numberOf(access.site),
                       styleOf(access)};
    const Accesses accesses{request, region, lanes, warp, first};
    Shadow& shadow = *region.shadow;
    if (!shadow.setAside.empty()) shadow.dropSetAsideBefore(timeline_.history.horizonOf(nullptr));
    shadow.lastUse = first.time();

    // When all lanes read or update one place, there is room for only two of them.
    const bool isOnePlace = request.region != nullptr && request.pattern == Request::Pattern::Same;
    const Lanes enough =
        isOnePlace ? 1U << firstLane(lanes) | 0x80000000U >> __builtin_clz(lanes) : lanes;
    if (access.kind == Access::Kind::Read) {
        recentReads_[readCount_++ % recentReads_.size()] = first;
        recordAll<Access::Kind::Read>(accesses, enough);
    } else if (access.kind == Access::Kind::Write) {
        recordAll<Access::Kind::Write>(accesses, lanes);
    } else {
        beforeAtomics(accesses);
        recordAll<Access::Kind::Atomic>(accesses, enough);
    }

    // Only now, because a signal cannot order the access that reads it. The release comes first,
    // because one lane's atomic may read another's. Arriving at an mbarrier acquires nothing.
    if (!first.isSignal()) return;
    lastSignal_ = first;
    if (access.writes())
        ordering.release(warp.warp(), request, lanes, region.space == Space::Shared);
    const bool arrives = access.manner == Access::Manner::Barrier && access.writes();
    if (access.kind != Access::Kind::Write && !arrives)
        ordering.acquire(warp.warp(), request, lanes);
}

// The checker spends most of its time here.
template <Access::Kind kind>
void RaceFinder::recordAll(const Accesses& accesses, Lanes lanes) {
    Shadow& shadow = *accesses.region.shadow;
    const QuickOrder order =
        timeline_.ordering.quickOrder(accesses.warp.warp(), accesses.region.space == Space::Shared);
    Record* const own = shadow.recordsFor(kind).cells();
    const Record* const writes = shadow.writes.cells();
    const Record* const reads = kind == Access::Kind::Read ? nullptr : shadow.reads.cells();
    Record* const updates = kind == Access::Kind::Atomic ? nullptr : shadow.updates.cells();
    const bool hasMore = !shadow.setAside.empty() ||
                         (shadow.secondLanes.exist() && (reads != nullptr || updates != nullptr));
    const char* const start = accesses.region.start;
    const unsigned shift = shadow.shift;
    const size_t cells = accesses.request.access.bytes >> shift;
    const Record first = accesses.first;

    for (; lanes != 0; lanes &= lanes - 1) {
        const unsigned lane = firstLane(lanes);
        const unsigned thread = first.thread() + lane;
        size_t cell = static_cast<size_t>(accesses.request.addresses[lane] - start) >> shift;
        for (const size_t end = cell + cells; cell != end; ++cell) {
            const auto check = [&](Record earlier, bool wrote) {
                return !order.isBefore(earlier, thread) &&
                       examine({accesses, lane, cell, earlier, wrote});
            };
            const bool isRepeat = writes != nullptr && check(writes[cell], true);
            if (updates != nullptr) check(updates[cell], true);
            if (reads != nullptr && !isRepeat) check(reads[cell], false);
            if (hasMore && !isRepeat) shadow.forEachFurtherRecord(cell, kind, check);

            // An earlier reader that is still unordered stays, since a later write is most likely
            // to conflict with that one. The same goes for atomics.
            const Record slot = own[cell];
            if (kind == Access::Kind::Write || order.isBefore(slot, thread) ||
                (!(order.isComplete && slot.time() >= order.launchStart) &&
                 mayReplace(accesses, cell, slot, thread))) {
                own[cell] = first.inLane(lane);
            } else if (slot.warp() == first.warp() && slot.time() >= order.blockStart) {
                shadow.created(shadow.secondLanes).cells()[cell] = first.inLane(lane);
            }
            if (kind == Access::Kind::Write && updates != nullptr && updates[cell].time() != 0)
                updates[cell] = {};
        }
    }
}

bool RaceFinder::mayReplace(const Accesses& accesses, size_t cell, Record slot, unsigned thread) {
    if (timeline_.ordering.isInThisLaunch(slot))
        return !timeline_.ordering.isUnordered(slot, thread);
    if (const Operation* other = timeline_.history.concurrentWith(slot, accesses.warp.operation))
        accesses.region.shadow->keepAside(cell, slot, other->stream.id);
    return true;
}

void RaceFinder::beforeAtomics(const Accesses& accesses) {
    const Access& atomic = accesses.request.access;
    const Ordering& ordering = timeline_.ordering;
    const Shadow& shadow = *accesses.region.shadow;
    timeline_.sites[accesses.first.site()].isBlockScoped = atomic.scope == Scope::Block;
    forEachLane(accesses.lanes, [&](unsigned lane) {
        const char* address = accesses.request.addresses[lane];
        const size_t cell = accesses.region.offsetOf(address) >> shadow.shift;
        const Record now = accesses.first.inLane(lane);
        lastAtomics_[now.thread()] = {address, now};
        if (atomic.atomic != Atomic::Accumulate) {
            notePeek(shadow.reads[cell]);
            notePeek(shadow.secondLanes[cell]);
        }
        if (accesses.region.space == Space::Shared) return;

        // Atomics of different blocks are atomic to each other only with the device's scope.
        const Record earlier = shadow.updates[cell];
        if ((atomic.scope == Scope::Block || timeline_.sites[earlier.site()].isBlockScoped) &&
            ordering.isInThisLaunch(earlier) && !ordering.isInThisBlock(earlier) &&
            ordering.isUnordered(earlier, now.thread())) {
            faults::narrowScope(accesses.request.accessOf(lane), accesses.region,
                                accesses.warp.inLane(lane), partyOf(earlier, true));
        }
    });
}

// As in `old = *p; do { ... atomicCAS(p, ...) } while` and `if (x > *p) atomicMax(p, x)`.
void RaceFinder::notePeek(Record read) {
    if (read.site() == 0) return;
    for (const Record recent : recentReads_) {
        if (recent.site() == read.site() && recent.time() == timeline_.ordering.now())
            timeline_.sites[read.site()].isPeek = true;
    }
}

bool RaceFinder::examine(const Conflict& conflict) {
    const Accesses& accesses = conflict.accesses;
    const Access& access = accesses.request.access;
    const Record earlier = conflict.earlier;
    const unsigned thread = conflict.later().thread();
    if (earlier.time() == Record::kPending) {
        // Threads past the edge of a tile often all copy the same, clamped element.
        if (access.manner == Access::Manner::Async && earlier.thread() != thread) return true;
        ++count_;
        faults::copyNotAwaited(accesses.request.accessOf(conflict.lane), accesses.region,
                               accesses.warp.inLane(conflict.lane), partyOf(earlier, true),
                               copies_.isCommitted(earlier.thread(), conflict.cellAddress()));
        return false;
    }
    if (!timeline_.ordering.isUnordered(earlier, thread) ||
        (!timeline_.ordering.isInThisLaunch(earlier) &&
         timeline_.history.concurrentWith(earlier, accesses.warp.operation) == nullptr) ||
        !stylesConflict(conflict))
        return false;

    // Threads that all store the same value, as in `*found = true`, do no harm.
    if (conflict.earlierWrote && earlier.style() != Record::Atomic) {
        if (storesSameValue(conflict)) {
            auto& storers = storers_[conflict.cellAddress()].set(thread);
            if (timeline_.ordering.isInThisBlock(earlier)) storers.set(earlier.thread());
            return true;
        }
        const auto storers = storers_.find(conflict.cellAddress());
        if (!access.writes() && storers != storers_.end() && storers->second[thread]) return false;
    }
    report(conflict);
    return false;
}

bool RaceFinder::stylesConflict(const Conflict& conflict) {
    const Record earlier = conflict.earlier;
    const Record later = conflict.later();
    const Request& request = conflict.accesses.request;
    const bool areSignals = earlier.isSignal() && later.isSignal();
    const bool areVolatile =
        earlier.style() == Record::Volatile && later.style() == Record::Volatile;
    if (conflict.earlierWrote && request.access.writes()) {
        // The thread that took a counter's last ticket may reset it. If it was not the last, the
        // next atomic finds this write.
        const LastAtomic& own = lastAtomics_[later.thread()];
        if (earlier.style() == Record::Atomic && own.address == request.addresses[conflict.lane] &&
            timeline_.ordering.isInThisBlock(own.record))
            return false;
        return !areSignals || areVolatile;
    }
    const Record read = conflict.earlierWrote ? later : earlier;
    const Record write = conflict.earlierWrote ? earlier : later;
    if (write.style() == Record::Atomic && timeline_.sites[read.site()].isPeek) return false;
    // A volatile flag in global memory is a fair signal. In shared memory, volatile is the old way
    // to skip a barrier within a warp, which has been unsafe since Volta.
    return !areSignals || (areVolatile && conflict.accesses.region.space == Space::Shared);
}

bool RaceFinder::storesSameValue(const Conflict& conflict) {
    const Request& request = conflict.accesses.request;
    const Access& access = request.access;
    if (access.kind != Access::Kind::Write || access.manner == Access::Manner::Tile) return false;
    if (request.values == nullptr) return true;
    const auto valueOf = [&](unsigned lane) { return request.values + lane * request.valueStride; };

    // If an earlier lane of this request stores there, its value is not in memory yet.
    const char* address = request.addresses[conflict.lane];
    const Record earlier = conflict.earlier;
    const unsigned other = earlier.thread() % kLanes;
    const bool isThisRequest = earlier.warp() == conflict.accesses.first.warp() &&
                               other < conflict.lane && hasLane(conflict.accesses.lanes, other) &&
                               request.addresses[other] == address;
    return std::memcmp(valueOf(conflict.lane), isThisRequest ? valueOf(other) : address,
                       access.bytes) == 0;
}

void RaceFinder::report(const Conflict& conflict) {
    ++count_;
    const Accesses& accesses = conflict.accesses;
    const Access access = accesses.request.accessOf(conflict.lane);
    const Running thread = accesses.warp.inLane(conflict.lane);
    if (!timeline_.ordering.isInThisLaunch(conflict.earlier)) {
        if (!faults::isFirst(access.site)) return;
        emulator::report(faults::missingWait(
            access, accesses.region, thread.operation,
            {timeline_.history.concurrentWith(conflict.earlier, thread.operation),
             timeline_.sites[conflict.earlier.site()].site, conflict.earlierWrote},
            thread));
        return;
    }
    const faults::Party earlier = partyOf(conflict.earlier, conflict.earlierWrote);
    if (access.manner == Access::Manner::Barrier && access.kind != Access::Kind::Write) {
        faults::barrierBeforeInit(access, accesses.region, thread, earlier);
        return;
    }
    const Lanes sharers = lanesWithAddressOf(conflict.lane, accesses.request, accesses.lanes);
    faults::race(access, accesses.region, thread, earlier,
                 {access.writes() && countLanes(sharers) > 1,
                  timeline_.ordering.isInThisLaunch(lastSignal_)});
}

faults::Party RaceFinder::partyOf(Record record, bool wrote) {
    return {timeline_.sites[record.site()].site, timeline_.ordering.blockOf(record),
            record.thread(), wrote};
}

}  // namespace primer::emulator
