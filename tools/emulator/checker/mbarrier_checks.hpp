// Whether each phase of an mbarrier gets its arrivals and its bytes, and is waited for.
#pragma once

#include <map>

#include "checker/checks.hpp"

namespace primer::emulator {

constexpr const char* kFlipParity =
    "wait with parity 0 for a barrier's first phase, and flip it each time that barrier is used. "
    "Only a producer's first wait for an empty stage uses 1, which passes at once.";

class MbarrierChecks final : public WarpCheck {
public:
    void barrierUsed(const BarrierUse& use) override {
        using Kind = BarrierUse::Kind;
        if (use.kind == Kind::Init) barriers_[use.barrier] = {use.site, use.count};
        const auto found = barriers_.find(use.barrier);
        if (found == barriers_.end()) return;
        Barrier& barrier = found->second;
        Phase& phase = barrier.phase;
        justPassed_[use.warp] = use.kind == Kind::Pass ? use.barrier : nullptr;
        if (use.kind == Kind::Arrive) arrive(barrier, use);
        if (use.kind == Kind::Expect) phase.expected += use.count, barrier.expect = hereAt(use);
        if (use.kind == Kind::Deliver) phase.delivered += use.count, barrier.copy = hereAt(use);
        if (use.kind == Kind::Pass) pass(barrier, use);
        if (use.kind == Kind::Fail) barrier.waiter = hereAt(use);
        if (use.kind != Kind::Open) return;
        barrier.lastPhase = std::exchange(phase, {});
        ++barrier.phases;
        barrier.waiter = {};
        barrier.isSeen = false;
    }

    // In a pipeline, one mistake stops every barrier. So the surest signs come first.
    void clusterStalled() override {
        for (const auto& [address, barrier] : barriers_) reportIfGivenUp(barrier);
        for (const bool needsArrivals : {true, false}) {
            for (const auto& [address, barrier] : barriers_) {
                if (barrier.waiter.site == nullptr ||
                    (needsArrivals && barrier.phase.arrivals == 0))
                    continue;
                reportAndEnd(faultAt(
                    FaultId::EndlessWait, barrier.waiter,
                    "It waits for phase " + std::to_string(barrier.phases) + ", which has " +
                        std::to_string(barrier.phase.arrivals) + " of the " +
                        std::to_string(barrier.count) + " arrivals that the init at " +
                        lineOf(barrier.init) +
                        " asks for. No thread is left to arrive, so a GPU would never finish.",
                    needsArrivals ? "give init the number of threads that arrive in each phase."
                                  : Text("check that some thread arrives for this phase, and ") +
                                        kFlipParity));
            }
        }
    }

    void blockExited() override {
        for (const auto& [address, barrier] : barriers_) {
            if (barrier.waiter.thread.rank == running_->rank && !hasLostThreads)
                reportIfGivenUp(barrier);
        }
    }

    void blockEnded() override { barriers_.clear(); }
    void recovered() override { blockEnded(); }

    // These two say why a warp's read of shared memory conflicts with a bulk copy, or finds no
    // value. They return false if they know of no such mistake.

    // Bytes that come after their phase has ended count towards the next.
    bool reportLateBytes() const {
        for (const auto& [address, barrier] : barriers_) {
            const Phase& last = barrier.lastPhase;
            if (barrier.phase.delivered == 0 || barrier.phase.arrivals > 0 || barrier.phases == 0)
                continue;
            reportBytes(barrier, last.expected, last.delivered + barrier.phase.delivered);
            return true;
        }
        return false;
    }

    // A producer's first wait rightly passes at once, but its barrier counts no bytes, and it goes
    // on to arrive at another.
    bool reportIdleWait(unsigned warp, bool hasReadUnset) const {
        for (const auto& [address, barrier] : barriers_) {
            const auto waits = barrier.waits.find(warp);
            if (waits == barrier.waits.end() || waits->second.idle.site == nullptr ||
                (hasReadUnset ? barrier.phases > 0 || justPassed_.at(warp) != address
                              : barrier.expect.site == nullptr))
                continue;
            report(faultAt(FaultId::WrongPhase, waits->second.idle,
                           "This wait passes at once, because it names a phase that is over. The "
                           "thread then reads a tile that has yet to be filled.",
                           kFlipParity));
            return true;
        }
        return false;
    }

private:
    struct Place {
        Site site = nullptr;
        Running thread{};
    };
    struct Phase {
        uint64_t arrivals = 0;
        uint64_t expected = 0;  // bytes
        uint64_t delivered = 0;
    };
    // A warp's waits: the last one that passed, and one that passed with nothing new to wait for.
    struct Waits {
        uint64_t phases = 0;
        Lanes lanes = kAllLanes;
        Place idle;
    };
    struct Barrier {
        Site init;
        uint64_t count;
        uint64_t phases = 0;  // that have ended
        bool isSeen = true;   // whether a wait has passed since the last did
        Phase phase{};
        Phase lastPhase{};
        Place expect{}, copy{}, waiter{};  // the last of each; the waiter has failed in this phase
        std::map<unsigned, Waits> waits{};
    };

    Place hereAt(const BarrierUse& use) const {
        return {use.site, running_->inLane(firstLane(use.lanes))};
    }

    static Fault faultAt(FaultId kind, const Place& place, const Text& what, const Text& fix) {
        return {kind, {place.site}, {what}, fix, place.thread};
    }

    // PTX asks that some wait sees each phase end before any thread arrives in the next.
    void arrive(Barrier& barrier, const BarrierUse& use) const {
        barrier.phase.arrivals += use.count;
        if (barrier.isSeen || use.count == 0 || !faults::isFirst(use.site) ||
            reportIdleWait(use.warp, false))
            return;
        report(faultAt(FaultId::WrongPhase, hereAt(use),
                       "It arrives in phase " + std::to_string(barrier.phases) +
                           ", but no thread has waited for the phase before. A wait knows only a "
                           "phase's parity, so it can now miss that one.",
                       "check that the init at " + lineOf(barrier.init) +
                           " counts every arrival of a phase, and that a producer waits for a "
                           "stage to be empty before it fills it again."));
    }

    void pass(Barrier& barrier, const BarrierUse& use) const {
        barrier.isSeen = true;
        Waits& waits = barrier.waits[use.warp];
        if (std::exchange(waits.phases, barrier.phases) != barrier.phases) waits.lanes = 0;
        if ((waits.lanes & use.lanes) != 0) waits.idle = hereAt(use);
        waits.lanes |= use.lanes;
    }

    // For a barrier at which a thread has waited in vain, and will wait no more.
    static void reportIfGivenUp(const Barrier& barrier) {
        const Phase& phase = barrier.phase;
        if (barrier.waiter.site == nullptr) return;
        if (phase.expected != phase.delivered && (phase.arrivals > 0 || phase.expected == 0)) {
            reportBytes(barrier, phase.expected, phase.delivered);
        } else if (!barrier.isSeen) {
            report(faultAt(FaultId::WrongPhase, barrier.waiter,
                           "It waits for phase " + std::to_string(barrier.phases) +
                               ", which never ends. Phase " + std::to_string(barrier.phases - 1) +
                               " has ended, and nothing has waited for it.",
                           kFlipParity));
        }
    }

    static void reportBytes(const Barrier& barrier, uint64_t expected, uint64_t delivered) {
        report(faultAt(
            FaultId::WrongByteCount, barrier.expect.site != nullptr ? barrier.expect : barrier.copy,
            "The barrier is told to expect " + std::to_string(expected) +
                " bytes, but the copies deliver " + std::to_string(delivered) +
                ". So its phase ends too early, or never.",
            "give expect_tx the bytes of all the phase's copies. A box counts in full "
            "even where it hangs over an edge, and so does what other blocks multicast."));
    }

    std::map<const void*, Barrier> barriers_;
    std::map<unsigned, const void*> justPassed_;  // by warp, if it has used no barrier since
};

}  // namespace primer::emulator
