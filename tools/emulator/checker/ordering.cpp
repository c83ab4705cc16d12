#include "checker/ordering.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/mbarrier.hpp"

namespace primer::emulator {
namespace {

void advance(Time& time, Time to) {
    time = std::max(time, to);
}

// A set of warps is a mask, as a set of lanes is.
template <typename Visit>
void forEachThread(uint32_t warps, Lanes lanes, Visit visit) {
    forEachLane(warps, [&](unsigned warp) {
        forEachLane(lanes, [&](unsigned lane) { visit(warp * kLanes + lane); });
    });
}

// A flag may be written as half of a wider word, and read whole. So a location has 8 bytes.
template <typename Visit>
void forEachLocation(const Request& request, Lanes lanes, Visit visit) {
    uintptr_t last = 0;
    forEachLane(lanes, [&](unsigned lane) {
        const uintptr_t location = reinterpret_cast<uintptr_t>(request.addresses[lane]) / 8;
        if (std::exchange(last, location) != location) visit(location);
    });
}

}  // namespace

Ordering::VectorClock Ordering::merged(const VectorClock& first, const VectorClock& second) {
    if (!first || first == second) return second;
    if (!second || std::equal(second->begin(), second->end(), first->begin(), std::less_equal<>()))
        return first;
    auto both = std::make_shared<std::vector<Time>>(*first);
    for (size_t thread = 0; thread < both->size(); ++thread)
        advance((*both)[thread], (*second)[thread]);
    return both;
}

Ordering::VectorClock Ordering::upTo(const VectorClock& clock, Time fence) {
    auto part = std::make_shared<std::vector<Time>>(*clock);
    for (Time& time : *part) time = std::min(time, fence);
    return part;
}

void Ordering::View::merge(const View& other) {
    if (other.clock && other.clock != clock) clock = merged(clock, other.clock);
    advance(acquired, other.acquired);
    advance(blockFence, other.blockFence);
    advance(deviceFence, other.deviceFence);
}

void Ordering::launchBegan(const Grid& grid, Time horizon) {
    blocks_.clear();
    launchStart_ = tick();
    horizon_ = std::min(horizon, launchStart_);
    threads_ = volumeOf(grid.threads);
    const unsigned warps = (threads_ + kLanes - 1) / kLanes;
    allWarps_ = ~0U >> (kMaxWarps - warps);
    views_.resize(warps * kLanes);
    // A kernel in another stream may have released something for this one.
    if (horizon_ == launchStart_ && !releasedOnDevice_.empty()) releasedOnDevice_ = {};
}

void Ordering::blockBegan(uint64_t number) {
    blockStart_ = barrierTime_ = tick();
    blocks_.push_back({blockStart_, number, nullptr});
    clearViews();
    ofBlock_ = {};
    if (!releasedInBlock_.empty()) releasedInBlock_.clear();
    if (!arrivals_.empty()) arrivals_.clear();
}

void Ordering::barrierPassed(uint32_t warps) {
    if (!isWholeBlock(warps)) {
        warps &= allWarps_;
        setViews(warps, kAllLanes, viewWithOwnAccesses(warps, kAllLanes));
        return;
    }
    barrierTime_ = tick();
    if (!hasViews_) return;
    for (View& view : views_) {
        view.clock = nullptr;
        ofBlock_.merge(view);
    }
    clearViews();
}

void Ordering::lanesMet(unsigned warp, Lanes lanes) {
    if (countLanes(lanes) < std::min(kLanes, threads_ - warp * kLanes)) {
        setViews(1U << warp, lanes, viewWithOwnAccesses(1U << warp, lanes));
        return;
    }
    warpMet_[warp] = tick();
    if (hasViews_) setViews(1U << warp, lanes, viewOf(1U << warp, lanes));
}

void Ordering::fenced(unsigned warp, Lanes lanes, Scope scope) {
    tick();
    hasViews_ = true;
    forEachThread(1U << warp, lanes, [&](unsigned thread) {
        views_[thread].blockFence = now_;
        if (scope == Scope::Device) views_[thread].deviceFence = now_;
    });
}

// The fence may be another thread's, which this one has met since.
void Ordering::release(unsigned warp, const Request& request, Lanes lanes, bool isShared) {
    if (ofBlock_.blockFence == 0 && (!hasViews_ || viewOf(1U << warp, lanes).blockFence == 0))
        return;
    View view = viewWithOwnAccesses(1U << warp, lanes);
    if (!isShared && view.deviceFence != 0) {
        VectorClock& released = blocks_.back().released;
        released = merged(released, upTo(view.clock, view.deviceFence));
    }
    view.clock = upTo(view.clock, view.blockFence);
    view.acquired = now_;
    forEachLocation(request, lanes, [&](uintptr_t location) {
        const bool arrives = request.access.manner == Access::Manner::Barrier;
        (arrives ? arrivalsAt(location) : releasedInBlock_[location]).merge(view);
        if (!isShared) releasedOnDevice_[location] = now_;
    });
}

// An mbarrier releases what its arrivals bring only when their phase is complete.
Ordering::View& Ordering::arrivalsAt(uintptr_t location) {
    auto& [seen, view] = arrivals_[location];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const uint64_t phase = reinterpret_cast<const Mbarrier*>(location * 8)->phase;
    if (std::exchange(seen, phase) != phase) releasedInBlock_[location].merge(view);
    return view;
}

void Ordering::acquire(unsigned warp, const Request& request, Lanes lanes) {
    if (request.access.manner == Access::Manner::Barrier)
        forEachLocation(request, lanes, [&](uintptr_t location) { arrivalsAt(location); });
    if (releasedInBlock_.empty() && releasedOnDevice_.empty()) return;
    View released;
    forEachLocation(request, lanes, [&](uintptr_t location) {
        if (const auto own = releasedInBlock_.find(location); own != releasedInBlock_.end()) {
            released.merge(own->second);
        } else if (const auto other = releasedOnDevice_.find(location);
                   other != releasedOnDevice_.end()) {
            advance(released.acquired, other->second);
        }
    });
    if (released.acquired == 0) return;
    hasViews_ = true;
    // Lanes mostly share one clock, so they can share the merged one too.
    const VectorClock theirs = std::exchange(released.clock, nullptr);
    VectorClock before;
    VectorClock after = theirs;
    forEachThread(1U << warp, lanes, [&](unsigned thread) {
        View& view = views_[thread];
        if (view.clock != before) after = merged(before = view.clock, theirs);
        view.clock = after;
        view.merge(released);
    });
}

bool Ordering::isUnordered(Record earlier, unsigned thread) const {
    const View& view = views_[thread];
    const auto covers = [&](const VectorClock& clock) {
        return clock && earlier.time() < (*clock)[earlier.thread()];
    };
    const bool isAcquired = earlier.time() < std::max(view.acquired, ofBlock_.acquired);
    if (isAcquired && (earlier.isSignal() || !isInThisLaunch(earlier))) return false;
    if (isInThisBlock(earlier)) return !covers(view.clock);
    return !isAcquired || !covers(blockAt(earlier.time()).released);
}

const Ordering::Block& Ordering::blockAt(Time time) const {
    const auto startedBy = [&](const Block& block) { return block.start <= time; };
    return *std::prev(std::partition_point(blocks_.begin(), blocks_.end(), startedBy));
}

Ordering::View Ordering::viewOf(uint32_t warps, Lanes lanes) const {
    View all = ofBlock_;
    const View* last = nullptr;
    forEachThread(warps, lanes, [&](unsigned thread) {
        const View& own = views_[thread];
        const bool isMerged = last != nullptr && last->clock == own.clock;
        all.merge({isMerged ? nullptr : own.clock, own.acquired, own.blockFence, own.deviceFence});
        last = &own;
    });
    return all;
}

// Other threads cannot use these lanes' quick test, so the clock takes that in too.
Ordering::View Ordering::viewWithOwnAccesses(uint32_t warps, Lanes lanes) {
    View view = viewOf(warps, lanes);
    auto clock = std::make_shared<std::vector<Time>>(views_.size(), barrierTime_);
    forEachThread(warps, kAllLanes,
                  [&](unsigned thread) { advance((*clock)[thread], warpMet_[thread / kLanes]); });
    tick();
    forEachThread(warps, lanes, [&](unsigned thread) { (*clock)[thread] = now_; });
    view.clock = merged(clock, view.clock);
    return view;
}

void Ordering::setViews(uint32_t warps, Lanes lanes, const View& view) {
    hasViews_ = true;
    forEachThread(warps, lanes, [&](unsigned thread) { views_[thread] = view; });
}

void Ordering::clearViews() {
    if (std::exchange(hasViews_, false)) std::fill(views_.begin(), views_.end(), View());
}

}  // namespace primer::emulator
