// Decides whether an earlier access is certain to come before a thread's on a GPU too.
//
// Blocks run one after another, so comparing an access's time with when the launch, the block and
// the last barrier began usually says what separates it from now. Whatever orders only some of a
// block's threads is followed with vector clocks.
//
// A cluster of several blocks counts as one block here, and its warps and threads are counted
// through it. Then __syncthreads() orders only some of them.
//
// A fence orders nothing by itself. What came before it is released by a later atomic or volatile
// write, and acquired only by the threads that then read that location.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checker/record.hpp"
#include "model/fault.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

// What can be told for one warp without a vector clock.
struct QuickOrder {
    Time horizon;
    Time blockStart;
    Time barrier;
    Time warpMet;
    Time unorderedFrom;  // what is this recent and fails the test needs no further test

    bool isBefore(Record earlier, Record later) const {
        const Time time = earlier.time();
        if (time < horizon) return true;
        if (earlier.warp() != later.warp()) return time >= blockStart && time < barrier;
        return time >= blockStart && (time < std::max(barrier, warpMet) ||
                                      (earlier.thread() == later.thread() && time <= later.time()));
    }
};

class Ordering {
public:
    Time now() const { return now_; }
    Time tick() { return ++now_; }
    bool isInThisLaunch(Record record) const { return record.time() >= launchStart_; }
    bool isInThisBlock(Record record) const { return record.time() >= blockStart_; }
    uint64_t clusterOf(Record record) const { return blockAt(record.time()).number; }

    // `horizon` is when the oldest operation began that may run beside this launch.
    void launchBegan(const Grid& grid, Time horizon) {
        blocks_.clear();
        launchStart_ = tick();
        horizon_ = std::min(horizon, launchStart_);
        threads_ = volumeOf(grid.threads);
        warpsInBlock_ = grid.warpsPerBlock();
        allWarps_ = ~0U >> (kMaxWarps - warpsInBlock_);
        warpMet_.resize(warpsInBlock_ * volumeOf(grid.cluster));
        views_.resize(warpMet_.size() * kLanes);
        if (views_.size() > 16320) stop("the checker follows at most 16320 threads in a cluster\n");
        // A kernel in another stream may have released something for this one.
        if (horizon_ == launchStart_ && !releasedOnDevice_.empty()) releasedOnDevice_ = {};
    }

    void blockBegan(uint64_t number) {
        if (now_ >= Record::kPending / 16 * 15)
            stop("the checker follows at most 4 billion blocks, barriers and shuffles in a run\n");
        blockStart_ = barrierTime_ = tick();
        blocks_.push_back({blockStart_, number, nullptr});
        clearViews();
        ofBlock_ = {};
        if (!releasedInBlock_.empty()) releasedInBlock_.clear();
        if (!barriers_.empty()) barriers_.clear();
        agents_ = 0;
    }

    bool isWholeBlock(uint32_t warps) const {
        return warpsInBlock_ == warpMet_.size() && (warps & allWarps_) == allWarps_;
    }

    void barrierPassed(unsigned firstWarp, uint32_t warps) {
        if (!isWholeBlock(warps)) {
            const Threads threads{firstWarp, kAllLanes, warps & allWarps_};
            setViews(threads, viewWithOwnAccesses(threads));
            return;
        }
        barrierTime_ = tick();
        if (!hasViews_) return;
        for (unsigned warp = 0; warp < warpsInBlock_; ++warp) ofBlock_ = viewOf({warp, kAllLanes});
        ofBlock_.clock = nullptr;
        clearViews();
    }

    void lanesMet(unsigned warp, Lanes lanes) {
        if (countLanes(lanes) < std::min(kLanes, threads_ - warp % warpsInBlock_ * kLanes)) {
            setViews({warp, lanes}, viewWithOwnAccesses({warp, lanes}));
            return;
        }
        warpMet_[warp] = tick();
        if (hasViews_) setViews({warp, lanes}, viewOf({warp, lanes}));
    }

    void fenced(unsigned warp, Lanes lanes, Scope scope) {
        tick();
        hasViews_ = true;
        Threads{warp, lanes}.forEach([&](unsigned thread) {
            views_[thread].blockFence = now_;
            if (scope == Scope::Device) views_[thread].deviceFence = now_;
        });
    }

    void proxyFenced(unsigned warp, Lanes lanes, bool forGlobal, bool forShared) {
        const VectorClock clock = viewWithOwnAccesses({warp, lanes}).clock;
        View fence;
        fence.proxyFenced = {forGlobal ? clock : nullptr, forShared ? clock : nullptr};
        addToViews({warp, lanes}, fence);
    }

    // What a phase's arrivals release is acquired by those who wait for that phase to end. A
    // relaxed arrival releases only what came before a fence.
    void barrierUsed(const BarrierUse& use) {
        using Kind = BarrierUse::Kind;
        Barrier& barrier = barriers_[use.barrier];
        if (use.kind == Kind::Arrive || use.kind == Kind::Deliver) {
            View view = viewWithOwnAccesses({use.warp, use.lanes});
            if (use.isRelaxed) view.clock = upTo(view.clock, view.blockFence);
            barrier.arrived.merge(view);
        }
        if (use.kind == Kind::Open) barrier.released.merge(barrier.arrived);
        if (use.kind == Kind::Pass) addToViews({use.warp, use.lanes}, barrier.released);
    }

    // For the copies of a phase that has ended. Only a wait at that barrier orders this record.
    Record deliveredBy(const void* barrier) {
        Barrier& state = barriers_.at(barrier);
        if (state.agent == 0)
            state.agent = views_.size() + agents_++ % (Record::kNoThread - views_.size());
        const Record delivery(tick(), state.agent, 0, Record::Plain);
        auto clock = std::make_shared<std::vector<Time>>(*state.released.clock);
        clock->resize(views_.size() + agents_);
        (*clock)[state.agent] = tick();
        state.released.clock = clock;
        return delivery;
    }

    // For an atomic or volatile write, and read. The lanes of one request count as one.
    // The fence may be another thread's, which this one has met since.
    void release(unsigned warp, const Request& request, Lanes lanes, bool isShared) {
        if (ofBlock_.blockFence == 0 && (!hasViews_ || viewOf({warp, lanes}).blockFence == 0))
            return;
        View view = viewWithOwnAccesses({warp, lanes});
        if (!isShared && view.deviceFence != 0) {
            VectorClock& released = blocks_.back().released;
            released = merged(released, upTo(view.clock, view.deviceFence));
        }
        view.clock = upTo(view.clock, view.blockFence);
        view.acquired = now_;
        forEachLocation(request, lanes, [&](uintptr_t location) {
            releasedInBlock_[location].merge(view);
            if (!isShared) releasedOnDevice_[location] = now_;
        });
    }

    void acquire(unsigned warp, const Request& request, Lanes lanes) {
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
        if (released.acquired != 0) addToViews({warp, lanes}, released);
    }

    // Shared memory is new in each block, so there only this block counts.
    QuickOrder quickOrder(unsigned warp, bool isShared) const {
        return {isShared ? barrierTime_ : horizon_, blockStart_, barrierTime_, warpMet_[warp],
                hasViews_ || ofBlock_.acquired != 0 ? kNever : launchStart_};
    }

    // The full test, for an access that failed the quick one. If it is another operation's, this
    // says only whether the thread may have acquired it.
    bool isUnordered(Record earlier, unsigned thread) const {
        const View& view = views_[thread];
        const bool isAcquired = earlier.time() < std::max(view.acquired, ofBlock_.acquired);
        if (isAcquired && (earlier.isSignal() || !isInThisLaunch(earlier))) return false;
        if (isInThisBlock(earlier)) return !covers(view.clock, earlier);
        return !isAcquired || !covers(blockAt(earlier.time()).released, earlier);
    }

    // Whether a proxy fence lies on the way from an access of this block to the thread.
    bool isProxyFenced(Record earlier, unsigned thread, bool isShared) const {
        return covers(views_[thread].proxyFenced[isShared], earlier) ||
               covers(ofBlock_.proxyFenced[isShared], earlier);
    }

private:
    // For each thread of a block, the time before which its accesses are ordered. Null is all 0.
    using VectorClock = std::shared_ptr<const std::vector<Time>>;

    // What a thread has learnt, beyond what the quick test knows.
    struct View {
        VectorClock clock;
        Time acquired = 0;  // the latest release; whatever other blocks released before it counts
        Time blockFence = 0;
        Time deviceFence = 0;
        std::array<VectorClock, 2> proxyFenced{};  // for global memory, and for shared

        void merge(const View& other) {
            if (other.clock && other.clock != clock) clock = merged(clock, other.clock);
            for (const bool isShared : {false, true}) {
                if (const VectorClock& fenced = other.proxyFenced[isShared])
                    proxyFenced[isShared] = merged(proxyFenced[isShared], fenced);
            }
            advance(acquired, other.acquired);
            advance(blockFence, other.blockFence);
            advance(deviceFence, other.deviceFence);
        }
        bool operator==(const View& other) const {
            return clock == other.clock && proxyFenced == other.proxyFenced &&
                   acquired == other.acquired && blockFence == other.blockFence &&
                   deviceFence == other.deviceFence;
        }
    };

    struct Block {
        Time start;
        uint64_t number;
        VectorClock released;  // to other blocks
    };

    struct Barrier {
        View arrived;  // in any phase so far
        View released;
        unsigned agent = 0;  // the made-up thread that does its copies
    };

    // Some lanes of each of some warps. Bit 0 of `warps` stands for `firstWarp`.
    struct Threads {
        unsigned firstWarp;
        Lanes lanes;
        uint32_t warps = 1;

        template <typename Visit>
        void forEach(Visit visit) const {
            forEachLane(warps, [&](unsigned warp) {
                forEachLane(lanes,
                            [&](unsigned lane) { visit((firstWarp + warp) * kLanes + lane); });
            });
        }
    };

    static void advance(Time& time, Time to) { time = std::max(time, to); }

    // A flag may be written as half of a wider word, and read whole. So a location has 8 bytes.
    template <typename Visit>
    static void forEachLocation(const Request& request, Lanes lanes, Visit visit) {
        uintptr_t last = 0;
        forEachLane(lanes, [&](unsigned lane) {
            const uintptr_t location = reinterpret_cast<uintptr_t>(request.addresses[lane]) / 8;
            if (std::exchange(last, location) != location) visit(location);
        });
    }

    static bool covers(const VectorClock& clock, Record record) {
        return clock && record.thread() < clock->size() &&
               record.time() < (*clock)[record.thread()];
    }

    static VectorClock merged(const VectorClock& first, const VectorClock& second) {
        if (!first || first == second) return second;
        if (!second) return first;
        if (first->size() < second->size()) return merged(second, first);
        if (std::equal(second->begin(), second->end(), first->begin(), std::less_equal<>()))
            return first;
        auto both = std::make_shared<std::vector<Time>>(*first);
        for (size_t thread = 0; thread < second->size(); ++thread)
            advance((*both)[thread], (*second)[thread]);
        return both;
    }

    static VectorClock upTo(const VectorClock& clock, Time fence) {
        auto part = std::make_shared<std::vector<Time>>(*clock);
        for (Time& time : *part) time = std::min(time, fence);
        return part;
    }

    const Block& blockAt(Time time) const {
        const auto startedBy = [&](const Block& block) { return block.start <= time; };
        return *std::prev(std::partition_point(blocks_.begin(), blocks_.end(), startedBy));
    }

    View viewOf(Threads threads) const {
        View all = ofBlock_;
        const View* last = nullptr;
        threads.forEach([&](unsigned thread) {
            const View& own = views_[thread];
            if (last == nullptr || !(*last == own)) all.merge(own);
            last = &own;
        });
        return all;
    }

    // Other threads cannot use these lanes' quick test, so the clock takes that in too.
    View viewWithOwnAccesses(Threads threads) {
        View view = viewOf(threads);
        auto clock = std::make_shared<std::vector<Time>>(views_.size() + agents_, barrierTime_);
        Threads{threads.firstWarp, kAllLanes, threads.warps}.forEach(
            [&](unsigned thread) { advance((*clock)[thread], warpMet_[thread / kLanes]); });
        tick();
        threads.forEach([&](unsigned thread) { (*clock)[thread] = now_; });
        view.clock = merged(clock, view.clock);
        return view;
    }

    void setViews(Threads threads, const View& view) {
        hasViews_ = true;
        threads.forEach([&](unsigned thread) { views_[thread] = view; });
    }

    // Lanes mostly share one view, so they can share the merged one too.
    void addToViews(Threads threads, const View& view) {
        hasViews_ = true;
        View before;
        View after = view;
        threads.forEach([&](unsigned thread) {
            if (!(views_[thread] == before)) (after = before = views_[thread]).merge(view);
            views_[thread] = after;
        });
    }

    void clearViews() {
        if (std::exchange(hasViews_, false)) std::fill(views_.begin(), views_.end(), View());
    }

    Time now_ = 0;
    Time horizon_ = 0;
    Time launchStart_ = 0;
    Time blockStart_ = 0;
    Time barrierTime_ = 0;
    std::vector<Time> warpMet_;
    unsigned threads_ = 0;  // of each block
    unsigned warpsInBlock_ = 0;
    uint32_t allWarps_ = 0;
    std::vector<Block> blocks_;  // in the order that they ran

    std::vector<View> views_;  // by thread, since the last barrier
    bool hasViews_ = false;
    View ofBlock_;  // from before it

    // By location.
    std::unordered_map<uintptr_t, View> releasedInBlock_;
    std::unordered_map<uintptr_t, Time> releasedOnDevice_;
    std::unordered_map<const void*, Barrier> barriers_;
    unsigned agents_ = 0;  // of those
};

}  // namespace primer::emulator
