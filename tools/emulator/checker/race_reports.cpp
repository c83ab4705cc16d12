// The part of RaceFinder that names a conflict's kind, and gives the advice that fits it.
#include "checker/races.hpp"
#include "model/settings.hpp"

namespace primer::emulator {

Running RaceFinder::threadOf(Record record) const {
    return warp_->inCluster(ordering_.clusterOf(record), record.thread());
}

Fault RaceFinder::faultOf(FaultId kind, const Conflict& conflict, const char* earlierDoes,
                          const faults::Advice& advice) const {
    const Record earlier = conflict.earlier;
    const Running other = threadOf(earlier);
    const std::string who = other.rank < volumeOf(other.grid->cluster)
                                ? describeThread(*other.grid, other.block, other.thread)
                                : "a bulk copy";
    return {kind,
            callersFrom(request_->access.site),
            {"It " + faults::describe(request_->accessOf(conflict.lane), *region_) + ".",
             lineOf(timeline_.siteOf(earlier).site) + ": " + who + " " + earlierDoes, advice.cause},
            advice.fix,
            warp_->inLane(conflict.lane)};
}

void RaceFinder::reportConflict(const Conflict& conflict) {
    ++count;
    const Access access = request_->accessOf(conflict.lane);
    const Running thread = warp_->inLane(conflict.lane);
    const Record earlier = conflict.earlier;
    if (ordering_.isInThisBlock(earlier) && reportIfAsynchronous(conflict)) return;
    if (!ordering_.isInThisLaunch(earlier)) {
        if (!faults::isFirst(access.site, 1)) return;
        report(faults::missingWait(access, *region_, thread.operation,
                                   {timeline_.concurrentWith(earlier, thread.operation),
                                    timeline_.siteOf(earlier).site, conflict.earlierWrote},
                                   thread));
    } else if (access.manner == Access::Manner::Barrier && access.kind != Access::Kind::Write) {
        faults::reportAccess(FaultId::MbarrierBeforeInit, access, *region_, {thread});
    } else if (access.kind == Access::Kind::Atomic && earlier.style() == Record::Atomic) {
        if (!faults::isFirst(access.site, 2)) return;
        report(
            faultOf(FaultId::GlobalRace, conflict, "updates the same place.",
                    {"They are in different blocks, and at least one of the two atomics is "
                     "atomic only within its block.",
                     "use the device's scope for both: atomicAdd in place of atomicAdd_block."}));
    } else {
        holdRace(conflict);
    }
}

// Returns false if both accesses are ordinary ones, or come from a cp.async that has been waited
// for.
bool RaceFinder::reportIfAsynchronous(const Conflict& conflict) {
    using Manner = Access::Manner;
    const Record earlier = conflict.earlier;
    const Manner manner = timeline_.siteOf(earlier).manner;
    const bool isShared = region_->space == Space::Shared;
    const bool wasLoaded = manner == Manner::Tma && isShared && conflict.earlierWrote;
    const bool isRefill =
        request_->access.manner == Manner::Tma && isShared && !conflict.earlierWrote;
    if (!earlier.isPending() && manner < Manner::Tma && !isRefill) return false;
    if (!faults::isFirst(request_->access.site)) return true;
    const auto& mbarriers = lasting<MbarrierChecks>();
    if ((wasLoaded || isRefill) &&
        (mbarriers.reportLateBytes() ||
         mbarriers.reportIdleWait(wasLoaded ? first_.warp() : earlier.warp(), false)))
        return true;

    const auto tell = [&](FaultId kind, const char* earlierDoes, const faults::Advice& advice) {
        report(faultOf(kind, conflict, earlierDoes, advice));
    };
    if (manner == Manner::Wgmma) {
        tell(FaultId::WgmmaNotAwaited, "started a wgmma that reads the same place.",
             {"A wgmma reads its tiles until it is waited for, and nothing puts that wait first.",
              "commit the wgmma, and call wgmma.wait_group with a count that covers it. Only then "
              "tell the producer that the tile is free, and let it wait for every consumer."});
    } else if (wasLoaded) {
        tell(FaultId::AsyncCopyNotAwaited,
             "writes the same place, and this thread has not waited for that.",
             {"__syncthreads() does not wait for a bulk copy. Only the copy's mbarrier does.",
              "wait at that mbarrier, for the phase that counts the copy's bytes."});
    } else if (manner == Manner::Tma && (isShared || conflict.earlierWrote)) {
        tell(FaultId::AsyncCopyNotAwaited, "started a bulk copy that uses the same place.",
             {"A wait covers only the thread's own committed groups. With .read, it says only that "
              "the source may be used again.",
              "have that thread commit the copy and call cp.async.bulk.wait_group. If other "
              "threads use the place, put a barrier after that."});
    } else if (earlier.isPending()) {
        tell(FaultId::AsyncCopyNotAwaited,
             lasting<AsyncWork>().isUncommittedCopy(earlier)
                 ? "started a copy to the same place, and has not even committed it."
                 : "started a copy to the same place, and has not waited for its group.",
             {"__syncthreads() does not wait for copies. A wait covers only the thread's own "
              "committed groups, and leaves out as many of the newest as its argument says.",
              "commit the copy and wait for its group, with __pipeline_wait_prior or "
              "cp.async.wait_group. If other threads use the data, put __syncthreads() after "
              "that."});
    } else {
        holdRace(conflict);
    }
    return true;
}

// A store that is not even ordered is a race, and is reported as one.
void RaceFinder::checkProxyFence(Lanes lanes) {
    const Shadow& shadow = *region_->shadow;
    forEachLane(lanes, [&](unsigned lane) {
        const Record now = first_.inLane(lane);
        const size_t offset = region_->offsetOf(request_->addresses[lane]);
        for (size_t at = offset; at < offset + request_->access.bytes; at += shadow.cellBytes()) {
            const Record store =
                std::max(shadow.writes[at >> shadow.shift], shadow.updates[at >> shadow.shift],
                         [](Record a, Record b) { return a.time() < b.time(); });
            if (!ordering_.isInThisBlock(store) ||
                timeline_.siteOf(store).manner == Access::Manner::Tma ||
                ordering_.isProxyFenced(store, now.thread(), region_->space == Space::Shared) ||
                (!ordering_.quickOrder(now.warp(), false).isBefore(store, now) &&
                 ordering_.isUnordered(store, now.thread())) ||
                !faults::isFirst(request_->access.site))
                continue;
            report(
                faultOf(FaultId::MissingProxyFence, {lane, store, true}, "writes the same place.",
                        {"Bulk copies and wgmma take another path to memory, the async proxy. A "
                         "barrier alone does not make an ordinary store visible there.",
                         "put fence.proxy.async after the store, before the barrier that hands "
                         "the data over. If it names a state space, that must be this memory's."}));
        }
    });
}

void RaceFinder::holdRace(const Conflict& conflict) {
    const Reach reach = threadOf(conflict.earlier).block != warp_->block ? BetweenBlocks
                        : conflict.earlier.warp() != first_.warp()       ? BetweenWarps
                                                                         : WithinWarp;
    if (!faults::isFirst(request_->access.site, reach)) return;
    const bool isShared = region_->space == Space::Shared;
    const Fault fault = faultOf(
        isShared ? FaultId::SharedRace : FaultId::GlobalRace, conflict,
        conflict.earlierWrote ? "writes the same place." : "reads the same place.",
        {"Nothing orders the two, so on a GPU either may come first.", adviceOn(conflict, reach)});
    notify(&Observer::faultSuspected, fault);
    held.emplace(reach, fault);
    // A debugger must stop while the thread is still here.
    if (reach <= (isShared ? BetweenWarps : BetweenBlocks) || isBeingDebugged()) reportHeld();
}

void RaceFinder::reportHeld() {
    for (const auto& [reach, fault] : std::exchange(held, {})) report(fault);
}

std::string RaceFinder::adviceOn(const Conflict& conflict, Reach reach) const {
    const Access access = request_->accessOf(conflict.lane);
    const Site earlier = timeline_.siteOf(conflict.earlier).site;
    // A barrier cannot come between two threads that run one store.
    bool isOneStore = access.site == earlier && conflict.earlierWrote;
    forEachLane(request_->lanes & ~(1U << conflict.lane), [&](unsigned other) {
        isOneStore = isOneStore || request_->addresses[other] == access.address;
    });
    const bool isShared = region_->space == Space::Shared;
    std::string advice;
    if (isOneStore && access.writes()) {
        if (access.manner == Access::Manner::Tile)
            return "both warps store their fragments in one tile, so give each warp its own tile.";
        advice =
            "several threads run the same store on this element, so give each an element of its "
            "own: check the index.";
    } else if (access.manner == Access::Manner::Async && access.writes()) {
        return "wait for the copy before any thread reads its data, and let all threads finish "
               "reading before the next copy starts. Each of the two needs a barrier or a "
               "pipeline.";
    } else if (access.manner == Access::Manner::Tma && access.writes() && isShared) {
        return "start the copy only when every thread has finished with the tile. Have each "
               "arrive at an `empty` mbarrier that the producer waits at, or use a barrier.";
    } else if (reach == BetweenBlocks && ordering_.isInThisBlock(conflict.earlier)) {
        advice =
            "__syncthreads() covers only one block, so put cluster.sync() between them. A .relaxed "
            "arrival hands nothing over.";
    } else if (reach == BetweenBlocks) {
        advice = warp_->grid->isCooperative ? "put grid.sync() between them."
                                            : "blocks cannot wait for each other, so use two "
                                              "launches or a separate output array.";
    } else {
        advice = reach == BetweenWarps
                     ? "put __syncthreads() between them."
                     : "a warp's lanes need not run in step, so put __syncwarp() between them.";
        if (deviceLineAt(access.site)->line == deviceLineAt(earlier)->line)
            advice += " Within one statement, read into a variable, then wait, and then write.";
        if (isBeingDebugged()) advice += " A run without gdb also looks for a wider race.";
    }
    advice += " If several threads update one value, use an atomic such as atomicAdd.";
    if (ordering_.isInThisLaunch(lastSignal_) && !isShared) {
        advice +=
            " If a flag or a lock hands the data over, write the data, call __threadfence(), and "
            "only then set the flag or unlock.";
    }
    return advice;
}

}  // namespace primer::emulator
