// The part of RaceFinder that names a conflict's kind, and gives the advice that fits it.
#include "checker/races.hpp"
#include "model/settings.hpp"

namespace primer::emulator {

Fault RaceFinder::faultOf(FaultId kind, const Conflict& conflict, const char* earlierDoes,
                          const faults::Advice& advice) const {
    const Record earlier = conflict.earlier;
    const std::string who =
        describeThread(*warp_->grid, ordering_.blockOf(earlier), earlier.thread());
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
    if (earlier.time() >= Record::kPending) {
        if (!faults::isFirst(access.site, 0)) return;
        report(faultOf(
            FaultId::AsyncCopyNotAwaited, conflict,
            earlier.time() == Record::kPending
                ? "started a copy to the same place, and has not waited for its group."
                : "started a copy to the same place, and has not even committed it.",
            {"__syncthreads() does not wait for copies. A wait covers only the thread's own "
             "committed groups, and leaves out as many of the newest as its argument says.",
             "commit the copy and wait for its group, with __pipeline_wait_prior or "
             "cp.async.wait_group. If other threads use the data, put __syncthreads() after "
             "that."}));
    } else if (!ordering_.isInThisLaunch(earlier)) {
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

void RaceFinder::holdRace(const Conflict& conflict) {
    const Reach reach = ordering_.blockOf(conflict.earlier) != warp_->block ? BetweenBlocks
                        : conflict.earlier.warp() != warp_->warp()          ? BetweenWarps
                                                                            : WithinWarp;
    if (!faults::isFirst(request_->access.site, reach)) return;
    const bool isShared = region_->space == Space::Shared;
    const Fault fault = faultOf(
        isShared ? FaultId::SharedRace : FaultId::GlobalRace, conflict,
        conflict.earlierWrote ? "writes the same place." : "reads the same place.",
        {"Nothing orders the two, so on a GPU either may come first.", adviceOn(conflict, reach)});
    notify(&Observer::faultSuspected, fault);
    held_.emplace(reach, fault);
    // A debugger must stop while the thread is still here.
    if (reach == (isShared ? BetweenWarps : BetweenBlocks) || isBeingDebugged()) reportHeld();
}

void RaceFinder::reportHeld() {
    for (const auto& [reach, fault] : std::exchange(held_, {})) report(fault);
}

std::string RaceFinder::adviceOn(const Conflict& conflict, Reach reach) const {
    const Access access = request_->accessOf(conflict.lane);
    const Site earlier = timeline_.siteOf(conflict.earlier).site;
    // A barrier cannot come between two threads that run one store.
    bool isOneStore = access.site == earlier && conflict.earlierWrote;
    forEachLane(request_->lanes & ~(1U << conflict.lane), [&](unsigned other) {
        isOneStore = isOneStore || request_->addresses[other] == access.address;
    });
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
    if (ordering_.isInThisLaunch(lastSignal_) && region_->space != Space::Shared) {
        advice +=
            " If a flag or a lock hands the data over, write the data, call __threadfence(), and "
            "only then set the flag or unlock.";
    }
    return advice;
}

}  // namespace primer::emulator
