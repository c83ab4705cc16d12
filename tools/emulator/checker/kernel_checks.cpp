#include <algorithm>
#include <optional>
#include <utility>

#include "checker/checks.hpp"
#include "checker/harmless_reads.hpp"
#include "checker/host_pointers.hpp"
#include "checker/pending_copies.hpp"
#include "checker/races.hpp"
#include "model/device.hpp"
#include "model/memory.hpp"
#include "model/settings.hpp"

namespace primer::emulator {
namespace {

// Requests, because a loop whose bound is uninitialised may never reach a barrier.
constexpr size_t kPatience = 1'000'000;

class KernelChecks final : public WarpObserver {
public:
    explicit KernelChecks(Timeline& timeline)
        : timeline_(timeline), races_(timeline, pendingCopies_) {}

    void launchBegan(const Running& current) override {
        running_ = &current;
        hasPassedGridBarrier_ = false;
        beginOrdering();
    }

    // All of the launch so far is now ordered before the rest, as if it had been another launch.
    void gridBarrierPassed() override {
        hasPassedGridBarrier_ = true;
        beginOrdering();
    }

    void blockBegan() override {
        ordering().blockBegan(running_->block);
        races_.forgetStores();
    }

    void blockEnded() override {
        reportBadIndex();
        reportEarlyRead();
        pendingCopies_.endBlock(ordering().now());
    }

    void barrierPassed(uint32_t warps) override {
        reportBadIndex();
        ordering().barrierPassed(warps);
        if (!ordering().isWholeBlock(warps)) return;
        reportEarlyRead();
        races_.forgetStores();
    }

    void lanesMet(Lanes lanes) override { ordering().lanesMet(running_->warp(), lanes); }
    void fenced(Lanes lanes, Scope scope) override {
        ordering().fenced(running_->warp(), lanes, scope);
    }

    void asyncCopiesStarted(const Request& writes) override {
        pendingCopies_.start(writes, {Record::kPending, running_->thread,
                                      timeline_.sites.numberOf(writes.access.site), Record::Plain});
    }
    void asyncCopiesCommitted(Lanes lanes) override {
        forEachLane(lanes, [&](unsigned lane) { pendingCopies_.commit(running_->thread + lane); });
    }
    void asyncCopiesAwaited(Lanes lanes, size_t groupsLeft) override {
        forEachLane(lanes, [&](unsigned lane) {
            pendingCopies_.wait(running_->thread + lane, groupsLeft, ordering().now());
        });
    }

    void noticed(const Hazard& hazard) override {
        const faults::Where where = whereIs(firstLane(hazard.lanes));
        switch (hazard.kind) {
        // Held back, because the access that follows may give a report with the array's name.
        case Hazard::Kind::IndexOutside:
            if (!badIndex_) badIndex_ = {hazard, where};
            break;
        case Hazard::Kind::LocalOverrun:
            badIndex_ ? reportBadIndex() : faults::localOverrun(hazard, where);
            break;
        case Hazard::Kind::UnsetLocal:
            if (!isInCub(hazard.site)) faults::unsetLocal(hazard, *where.thread);
            break;
        case Hazard::Kind::AbsentLane:
            if (!hasLostThreads && !isInCub(hazard.site)) faults::absentLane(hazard, *where.thread);
            break;
        case Hazard::Kind::DivisionByZero:
            reportEarlyRead();
            faults::divisionByZero(hazard, *where.thread);
            break;
        // Hash functions overflow on purpose, so this only explains a later fault.
        case Hazard::Kind::IntOverflow:
            forEachLane(hazard.lanes, [&](unsigned lane) {
                overflows_[running_->thread + lane] = {
                    hazard.site, Record(ordering().now(), 0, 0, Record::Plain)};
            });
            break;
        default:
            break;
        }
    }

    void accessed(const Request& request) override {
        if (request.region != nullptr) {
            check(request, *request.region, request.lanes);
            return;
        }
        Lanes valid = 0;
        forEachLane(request.lanes, [&](unsigned lane) {
            if (isValid(request.accessOf(lane), request.regions[lane], lane)) valid |= 1U << lane;
        });
        while (valid != 0) {
            Region* region = request.regions[firstLane(valid)];
            Lanes inRegion = 0;
            forEachLane(valid, [&](unsigned lane) {
                if (request.regions[lane] == region) inRegion |= 1U << lane;
            });
            check(request, *region, inRegion);
            valid &= ~inRegion;
        }
    }

private:
    struct BadIndex {
        Hazard hazard;
        faults::Where where;
    };
    struct EarlyRead {
        Access access;
        const Region* region;
        Running thread;
        size_t racesBefore;
        size_t requestsSince = 0;
    };
    struct Overflow {
        Site site;
        Record when;
    };

    Ordering& ordering() { return timeline_.ordering; }

    void beginOrdering() {
        ordering().launchBegan(*running_->grid, timeline_.history.horizonOf(running_->operation));
    }

    faults::Where whereIs(unsigned lane) {
        const Overflow& overflow = overflows_[running_->thread + lane];
        return {running_->inLane(lane),
                ordering().isInThisBlock(overflow.when) ? overflow.site : nullptr};
    }

    // Reports an access that is misaligned, or lies outside every live region.
    bool isValid(const Access& access, const Region* region, unsigned lane) {
        const auto address = reinterpret_cast<uintptr_t>(access.address);
        const bool isInside =
            region != nullptr && region->isLive() && region->holds(access.address, access.bytes);
        if (isInside && address % (access.bytes & -access.bytes) == 0) return true;

        // An uninitialised index or pointer is the cause of a wild access that follows it.
        reportEarlyRead();
        badIndex_.reset();
        const faults::Where where = whereIs(lane);
        if (isInside) {
            faults::misaligned(access, *region, *where.thread);
        } else if (region == nullptr && address < (1 << 20)) {
            faults::nullPointer(access, *where.thread);
        } else if (region == nullptr) {
            reportStrayAccess(access, where);
        } else if (!region->isLive()) {
            faults::useAfterFree(access.site, *region, where);
        } else {
            faults::outOfBounds(access, *region, where);
            if (AddressSpace::isMapped(*region, access.address, access.bytes)) return false;
        }
        hasLostThreads = true;
        return false;
    }

    void check(const Request& request, Region& region, Lanes lanes) {
        const Access& access = request.access;
        const unsigned first = firstLane(lanes);
        if (badIndex_ && access.writes()) reportBadIndex();
        if (isOutOfReach(region))
            faults::otherDevice(request.accessOf(first), region, running_->inLane(first));
        if (region.space == Space::Constant) {
            if (access.writes())
                faults::writeToConstant(request.accessOf(first), region, running_->inLane(first));
            return;
        }
        shadowOf(region).narrowCellsTo(access.bytes);
        const bool reads =
            access.kind == Access::Kind::Read ||
            (access.kind == Access::Kind::Atomic && access.atomic != Atomic::Exchange);
        if (reads && !hasLostThreads) {
            forEachLane(mayBeUninitialised(request, region, lanes), [&](unsigned lane) {
                checkInitialised(request.accessOf(lane), region, lane);
            });
        }
        if (earlyRead_ && ++earlyRead_->requestsSince > kPatience) reportEarlyRead();
        races_.record(request, region, lanes, *running_);
    }

    bool isOutOfReach(const Region& region) const {
        const int device = running_->operation->stream.device;
        return region.device != device && region.space == Space::Device &&
               region.origin != Region::Origin::Variable &&
               machine().devices[device].peers.count(region.device) == 0;
    }

    // A quick look at each lane's first byte.
    Lanes mayBeUninitialised(const Request& request, const Region& region, Lanes lanes) {
        const Shadow& shadow = *region.shadow;
        const bool isShared = region.space == Space::Shared;
        // Blocks share one shadow, so their records are lost when they take turns.
        if (isShared ? hasPassedGridBarrier_ : shadow.isAllSet) return 0;
        if (request.region != nullptr && request.pattern == Request::Pattern::Same)
            lanes = 1U << firstLane(lanes);
        if (isShared && !shadow.writes.exist()) return lanes;
        Lanes suspects = 0;
        forEachLane(lanes, [&](unsigned lane) {
            const char* address = request.addresses[lane];
            if (isShared ? !ordering().isInThisBlock(
                               shadow.writes.cells()[region.offsetOf(address) >> shadow.shift])
                         : *address == kFreshByte)
                suspects |= 1U << lane;
        });
        return suspects;
    }

    bool hasValue(Region& region, size_t offset) {
        if (region.space != Space::Shared) return !isUnwritten(region, offset);
        const Shadow& shadow = *region.shadow;
        return ordering().isInThisBlock(shadow.writes[offset >> shadow.shift]) ||
               ordering().isInThisBlock(shadow.updates[offset >> shadow.shift]);
    }

    bool anyHasValue(Region& region, size_t first, size_t end) {
        while (first != end && !hasValue(region, first)) ++first;
        return first != end;
    }

    __attribute__((noinline)) void checkInitialised(const Access& access, Region& region,
                                                    unsigned lane) {
        const bool isShared = region.space == Space::Shared;
        const size_t offset = region.offsetOf(access.address);
        // One byte with a value is enough, because a struct's padding is copied with it. A library
        // such as fread can fill managed memory unseen, and there a lone byte may match by chance.
        if (anyHasValue(region, offset, offset + access.bytes) ||
            (region.space == Space::Managed && access.bytes < 4))
            return;
        if (access.manner == Access::Manner::Barrier) {
            faults::barrierBeforeInit(access, region, running_->inLane(lane), std::nullopt);
            return;
        }
        const bool followsMember =
            anyHasValue(region, offset - std::min<size_t>(offset, 8), offset);
        if ((isShared && isInCub(access.site)) ||
            (followsMember && isPartOfStructCopy(access.site, *running_->grid->kernel)))
            return;

        // A shared value may be missing only because its writer has not had its turn yet. That is a
        // race, and the writer will report it with both lines. So the verdict waits for the next
        // barrier, unless a debugger is to stop in this thread.
        if (badIndex_) {
            reportBadIndex();
        } else if (!isShared || isBeingDebugged()) {
            faults::uninitialised(access, region, whereIs(lane));
        } else if (!earlyRead_) {
            earlyRead_ = {access, &region, running_->inLane(lane), races_.count()};
        }
    }

    void reportEarlyRead() {
        if (!earlyRead_) return;
        const EarlyRead read = *std::exchange(earlyRead_, std::nullopt);
        if (races_.count() == read.racesBefore)
            faults::uninitialised(read.access, *read.region, {read.thread});
    }

    void reportBadIndex() {
        if (!badIndex_) return;
        const BadIndex bad = *std::exchange(badIndex_, std::nullopt);
        faults::badIndex(bad.hazard, bad.where);
    }

    Timeline& timeline_;
    PendingCopies pendingCopies_;
    RaceFinder races_;
    const Running* running_ = nullptr;
    bool hasPassedGridBarrier_ = false;
    std::optional<BadIndex> badIndex_;
    std::optional<EarlyRead> earlyRead_;
    std::array<Overflow, kMaxThreads> overflows_{};
};

}  // namespace

void addKernelChecks(Timeline& timeline) {
    addObserver(new KernelChecks(timeline));
}

}  // namespace primer::emulator
