#include "checker/races.hpp"

#include <cstring>

namespace primer::emulator {
namespace {

constexpr size_t kMostDeferredReads = 4096;

Record::Style styleOf(const Access& access) {
    if (access.kind == Access::Kind::Atomic) return Record::Atomic;
    if (access.isVolatile()) return Record::Volatile;
    const bool waitsAtBarrier = access.manner == Access::Manner::Barrier && !access.writes();
    return access.manner == Access::Manner::Strong || waitsAtBarrier ? Record::Strong
                                                                     : Record::Plain;
}

}  // namespace

void RaceFinder::record(const Request& request, Region& region, Lanes lanes, const Running& warp) {
    const Access& access = request.access;
    if (access.writes() && region.space == Space::Shared) {
        for (size_t i = 0, end = std::exchange(deferredCount_, 0); i < end; ++i) {
            request_ = &deferred_[i].first;
            region_ = request_->region;
            first_ = deferred_[i].second;
            recordAll<Access::Kind::Read>(request_->lanes);
        }
    }
    request_ = &request;
    region_ = &region;
    warp_ = &warp;
    first_ = {ordering_.now(), warp.threadInCluster(), timeline_.numberOf(access.site),
              styleOf(access)};
    if (!access.writes()) recentReads_[readCount_++ % recentReads_.size()] = first_;
    if (access.isInAsyncProxy()) checkProxyFence(lanes);
    if (region.space != Space::Shared && addToSweep()) return;

    // When all lanes read or update one place, there is room for only two of them.
    const Lanes enough = request.pattern == Request::Pattern::Same
                             ? 1U << firstLane(lanes) | 0x80000000U >> __builtin_clz(lanes)
                             : lanes;
    if (access.kind == Access::Kind::Read) {
        if (!defer(enough)) recordAll<Access::Kind::Read>(enough);
    } else if (access.kind == Access::Kind::Write) {
        recordAll<Access::Kind::Write>(lanes);
    } else {
        beforeAtomics(lanes);
        recordAll<Access::Kind::Atomic>(enough);
    }

    // Only now, because a signal cannot order the access that reads it. The release comes first,
    // because one lane's atomic may read another's.
    if (!first_.isSignal() || access.manner == Access::Manner::Barrier) return;
    lastSignal_ = first_;
    if (access.writes())
        ordering_.release(first_.warp(), request, lanes, region.space == Space::Shared);
    if (access.kind != Access::Kind::Write) ordering_.acquire(first_.warp(), request, lanes);
}

// If it returns false, the region has no sweep any more.
bool RaceFinder::addToSweep() {
    const Access& access = request_->access;
    Shadow& shadow = *region_->shadow;
    const size_t cell = region_->offsetOf(access.address) >> shadow.shift;
    const Time horizon = ordering_.quickOrder(0, false).horizon;
    const bool isRun = request_->pattern == Request::Pattern::Consecutive && !access.writes() &&
                       access.bytes == shadow.cellBytes() && hasLane(request_->lanes, 0);
    const bool mayJoin = isRun && !first_.isSignal() && !shadow.writes.since(horizon) &&
                         !shadow.updates.since(horizon) && !shadow.reads.since(horizon);
    if (!shadow.sweep.empty() && (!mayJoin || cell < std::get<0>(shadow.sweep.back()) + kLanes))
        shadow.endSweep(std::min(horizon, timeline_.horizonOf(nullptr)));
    if (!mayJoin || shadow.reads.since(horizon)) return false;
    shadow.sweep.emplace_back(cell, request_->lanes, first_);
    shadow.newest = first_.time();
    return true;
}

// A read of a tile that nothing has written since the last barrier matters only if a write comes
// before the next one. Usually none does, and then the read is never recorded.
bool RaceFinder::defer(Lanes lanes) {
    if (region_->space != Space::Shared || deferredCount_ == kMostDeferredReads) return false;
    const Shadow& shadow = *region_->shadow;
    const Time barrier = ordering_.quickOrder(first_.warp(), true).barrier;
    if (std::max(shadow.writes.newest, shadow.updates.newest) >= barrier) return false;
    if (deferredCount_ == deferred_.size()) deferred_.emplace_back();
    auto& [read, first] = deferred_[deferredCount_++];
    read.access = request_->access;
    read.lanes = lanes;
    read.addresses = request_->addresses;
    read.region = region_;
    first = first_;
    return true;
}

// The checker spends most of its time here. Often a region has no record that is recent enough to
// conflict. Then all that is left is to store the new ones.
template <Access::Kind kind>
void RaceFinder::recordAll(Lanes lanes) {
    Shadow& shadow = *region_->shadow;
    const Record first = first_;
    const QuickOrder order = ordering_.quickOrder(first.warp(), region_->space == Space::Shared);
    Records& ofKind = kind == Access::Kind::Read    ? shadow.reads
                      : kind == Access::Kind::Write ? shadow.writes
                                                    : shadow.updates;
    Record* const own = shadow.change(ofKind, first.time());
    const Record* const writes = shadow.writes.since(order.horizon);
    const Record* const reads =
        kind == Access::Kind::Read ? nullptr : shadow.reads.since(order.horizon);
    const bool hasMore =
        (kind != Access::Kind::Read &&
         (!shadow.asyncReads.empty() || shadow.displacedReads.newest >= order.horizon)) ||
        (kind != Access::Kind::Atomic && shadow.updates.since(order.horizon)) ||
        ((kind == Access::Kind::Write || reads != nullptr) &&
         shadow.secondLanes.since(order.horizon));
    Record* seconds = nullptr;
    char* const* const addresses = request_->addresses.data();
    const char* const start = region_->start;
    const unsigned shift = shadow.shift;

    for (size_t part = 0, parts = request_->access.bytes >> shift; part < parts; ++part) {
        for (Lanes rest = lanes; rest != 0; rest &= rest - 1) {
            const unsigned lane = firstLane(rest);
            const size_t cell = (static_cast<size_t>(addresses[lane] - start) >> shift) + part;
            const Record now = first.inLane(lane);
            if (hasMore || (writes != nullptr && !order.isBefore(writes[cell], now)) ||
                (reads != nullptr && !order.isBefore(reads[cell], now)))
                examineCell(lane, cell);

            // An earlier reader that is still unordered stays, since a later write is most likely
            // to conflict with that one. The same goes for atomics.
            const Record slot = own[cell];
            if (kind == Access::Kind::Write || order.isBefore(slot, now) ||
                (slot.time() < order.unorderedFrom && mayReplace(cell, slot, now.thread()))) {
                own[cell] = now;
            } else if (slot.warp() == first.warp() && slot.time() >= order.blockStart) {
                if (seconds == nullptr) seconds = shadow.change(shadow.secondLanes, first.time());
                seconds[cell] = now;
            }
        }
    }
}

bool RaceFinder::mayReplace(size_t cell, Record slot, unsigned thread) {
    if (ordering_.isInThisLaunch(slot)) return !ordering_.isUnordered(slot, thread);
    timeline_.displace(*region_->shadow, cell, slot, warp_->operation);
    return true;
}

void RaceFinder::examineCell(unsigned lane, size_t cell) {
    const QuickOrder order = ordering_.quickOrder(first_.warp(), region_->space == Space::Shared);
    Shadow& shadow = *region_->shadow;
    const Access::Kind kind = request_->access.kind;
    bool isRepeat = false;  // then the earlier store has been held against the reads already
    timeline_.forEachRecord(shadow, cell, kind, warp_->operation, [&](Record earlier, bool wrote) {
        if ((wrote || !isRepeat) && !order.isBefore(earlier, first_.inLane(lane)))
            isRepeat = examine({lane, earlier, wrote}, cell) || isRepeat;
    });
    if (kind == Access::Kind::Write && shadow.updates[cell].time() != 0)
        shadow.updates.cells.get()[cell] = {};
}

void RaceFinder::beforeAtomics(Lanes lanes) {
    const Access& atomic = request_->access;
    const Shadow& shadow = *region_->shadow;
    // As in `old = *p; do { ... atomicCAS(p, ...) } while` and `if (x > *p) atomicMax(p, x)`.
    const auto notePeek = [&](Record read) {
        for (const Record recent : recentReads_) {
            if (recent.site() == read.site() && recent.time() == ordering_.now())
                timeline_.siteOf(read).isPeek = true;
        }
    };
    timeline_.siteOf(first_).isBlockScoped = atomic.scope == Scope::Block;
    forEachLane(lanes, [&](unsigned lane) {
        const size_t cell = region_->offsetOf(request_->addresses[lane]) >> shadow.shift;
        const Record now = first_.inLane(lane);
        lastAtomics_[now.thread()] = {request_->addresses[lane], now};
        if (atomic.atomic != Atomic::Accumulate) {
            notePeek(shadow.reads[cell]);
            notePeek(shadow.secondLanes[cell]);
        }
        if (region_->space == Space::Shared) return;

        // Atomics of different blocks are atomic to each other only with the device's scope.
        const Record earlier = shadow.updates[cell];
        if ((atomic.scope == Scope::Block || timeline_.siteOf(earlier).isBlockScoped) &&
            ordering_.isInThisLaunch(earlier) && !ordering_.isInThisBlock(earlier) &&
            ordering_.isUnordered(earlier, now.thread()))
            reportConflict({lane, earlier, true});
    });
}

bool RaceFinder::examine(const Conflict& conflict, size_t cell) {
    const Access& access = request_->access;
    const Record earlier = conflict.earlier;
    const unsigned thread = first_.thread() + conflict.lane;
    if (earlier.isPending()) {
        // Threads past the edge of a tile often all copy the same, clamped element, and boxes that
        // TMA stores may overlap.
        const bool mayRepeat =
            region_->space == Space::Shared
                ? access.manner == Access::Manner::Async && earlier.thread() != thread
                : storesSameValue(conflict);
        if (mayRepeat && conflict.earlierWrote) return true;
    } else if (!ordering_.isUnordered(earlier, thread) ||
               (!ordering_.isInThisLaunch(earlier) &&
                timeline_.concurrentWith(earlier, warp_->operation) == nullptr) ||
               !stylesConflict(conflict)) {
        return false;
    } else if (conflict.earlierWrote && earlier.style() != Record::Atomic) {
        // Threads that all store the same value, as in `*found = true`, do no harm.
        const char* word = region_->start + (cell << region_->shadow->shift);
        if (storesSameValue(conflict)) {
            for (size_t at = 0; !access.isInAsyncProxy() && at < region_->shadow->cellBytes();
                 at += 4) {
                auto& storers = storers_[word + at].set(thread % kMaxThreads);
                if (ordering_.isInThisBlock(earlier)) storers.set(earlier.thread() % kMaxThreads);
            }
            return true;
        }
        const auto storers = storers_.find(word);
        if (!access.writes() && storers != storers_.end() && storers->second[thread % kMaxThreads])
            return false;
    }
    reportConflict(conflict);
    return false;
}

bool RaceFinder::stylesConflict(const Conflict& conflict) {
    const Record earlier = conflict.earlier;
    const Record later = first_.inLane(conflict.lane);
    const bool areSignals = earlier.isSignal() && later.isSignal();
    const bool areVolatile =
        earlier.style() == Record::Volatile && later.style() == Record::Volatile;
    if (conflict.earlierWrote && request_->access.writes()) {
        // The thread that took a counter's last ticket may reset it. If it was not the last, the
        // next atomic finds this write.
        const auto& [address, own] = lastAtomics_[later.thread()];
        if (earlier.style() == Record::Atomic && address == request_->addresses[conflict.lane] &&
            ordering_.isInThisBlock(own))
            return false;
        return !areSignals || areVolatile;
    }
    const Record read = conflict.earlierWrote ? later : earlier;
    const Record write = conflict.earlierWrote ? earlier : later;
    if (write.style() == Record::Atomic && timeline_.siteOf(read).isPeek) return false;
    // A volatile flag in global memory is a fair signal. In shared memory, volatile is the old way
    // to skip a barrier within a warp, which has been unsafe since Volta.
    return !areSignals || (areVolatile && region_->space == Space::Shared);
}

bool RaceFinder::storesSameValue(const Conflict& conflict) const {
    const Request& request = *request_;
    const Access& access = request.access;
    if (access.kind != Access::Kind::Write || access.manner == Access::Manner::Tile) return false;
    if (request.values == nullptr) return true;
    const auto valueOf = [&](unsigned lane) { return request.values + lane * request.valueStride; };

    // If an earlier lane of this request stores there, its value is not in memory yet.
    const char* address = request.addresses[conflict.lane];
    const unsigned other = conflict.earlier.thread() % kLanes;
    const bool isThisRequest = conflict.earlier.warp() == first_.warp() && other < conflict.lane &&
                               hasLane(request.lanes, other) && request.addresses[other] == address;
    return std::memcmp(valueOf(conflict.lane), isThisRequest ? valueOf(other) : address,
                       access.bytes) == 0;
}

}  // namespace primer::emulator
