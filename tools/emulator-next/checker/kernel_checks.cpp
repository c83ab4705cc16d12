#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "checker/checks.hpp"
#include "checker/host_pointers.hpp"
#include "checker/pending_copies.hpp"
#include "checker/races.hpp"
#include "checker/shortcuts.hpp"
#include "model/device.hpp"
#include "model/memory.hpp"
#include "model/settings.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

// A loop whose bound is uninitialised may never reach a barrier.
constexpr size_t kPatience = 10'000'000;

bool isAnyObserverThorough() {
    for (const auto* each = firstOf<ThreadObserver>; each != nullptr; each = each->next) {
        if (each->needsEveryAccess()) return true;
    }
    return false;
}

class KernelChecks final : public ThreadObserver {
public:
    explicit KernelChecks(Timeline& timeline) : timeline_(timeline), races_(timeline) {}

    void launchBegan(const Running& current) override {
        running_ = &current;
        shortcuts.revokeAll();
        mayUseShortcuts_ = !isAnyObserverThorough();
        hostPointers_.launchBegan(*current.grid);
        ordering().launchBegan(timeline_.history.horizonOf(current.operation));
        sharedInUse_.clear();
        hasPassedGridBarrier_ = false;
    }

    // All of the launch so far is now ordered before the rest, as if it had been another launch.
    void gridBarrierPassed() override {
        ordering().launchBegan(timeline_.history.horizonOf(running_->operation));
        hasPassedGridBarrier_ = true;
    }

    void blockBegan() override { ordering().blockBegan(*running_); }

    void blockEnded() override {
        reportEarlyRead();
        pendingCopies_.clear();
        for (const Region* region : sharedInUse_)
            std::memset(region->start, kFreshByte, region->bytes);
    }

    void barrierPassed() override {
        reportEarlyRead();
        ordering().barrierPassed();
    }

    void lanesMet(unsigned warp, unsigned lanes) override { ordering().lanesMet(warp, lanes); }
    void fenced(Scope scope) override { ordering().fenced(running_->thread, scope); }

    void asyncCopyStarted(char* to, size_t bytes, Site site) override {
        races_.dropSuspect();
        pendingCopies_.start(to, bytes, site, running_->thread);
    }
    void asyncCopiesCommitted() override { pendingCopies_.commit(running_->thread); }

    // The write is recorded again now, so that other threads need a barrier after the wait.
    void asyncCopiesAwaited(size_t groupsLeft) override {
        races_.settle();
        pendingCopies_.wait(running_->thread, groupsLeft, [&](const PendingCopies::Copy& copy) {
            Region& region = *memory().find(copy.to);
            if (!region.holds(copy.to, copy.bytes)) return;
            races_.record({copy.to, copy.bytes, copy.bytes, Access::Kind::Write,
                           Access::Manner::Async, Atomic::Exchange, copy.site, nullptr},
                          region, *running_);
            races_.dropSuspect();
        });
    }

    // Held back, because the access that follows may give a fuller report, with the array's name.
    void indexedOutside(const char* arrayType, long long index, Site site) override {
        if (!badIndex_) badIndex_ = {arrayType, index, site};
        shortcuts.revokeAll();
    }

    // Using one member through such a pointer does no harm. A copy has two pointers.
    void pointerMisaligned(const void* address, size_t alignment) override {
        sawMisalignedPointer_ = true;
        misaligned_ = {misaligned_[1], {address, alignment}};
    }

    void castToMisalignedVector(Region& region, const void* address, size_t bytes) override {
        shadowOf(region).misalignedVectors.emplace(bytes,
                                                   reinterpret_cast<uintptr_t>(address) % bytes);
    }

    // Hash functions overflow on purpose, so this only explains a later fault.
    void overflowed(Site site) override {
        overflows_[running_->thread] = {site, Record(ordering().now(), 0, 0, Record::Plain)};
    }

    void usedUnsetLocal(const char* name, Site site) override {
        // The variable may have been assigned from memory that was never written.
        if (!earlyRead_) faults::unsetLocal(name, site, *running_);
    }

    void readAbsentLane(unsigned lane, Site site) override {
        if (!hasLostThreads) faults::absentLane(lane, site, *running_);
    }

    void reachedBarrier(Site /*site*/) override { threadPaused(); }

    void threadPaused() override {
        races_.settle();
        if (badIndex_) reportBadIndex();
    }

    void accessed(const Access& access, Region* region) override {
        if (region == nullptr && hostPointers_.kernelMay(access)) return;
        if (region == nullptr || !region->isLive() ||
            !region->holds(access.address, access.bytes)) {
            reportWildAccess(access, region);
            return;
        }
        if (access.writes()) threadPaused();
        if (region->space == Space::Shared && pendingCopies_.objectTo(access, *region, *running_))
            return;
        if (isMisaligned(access, *region)) faults::misaligned(access, *region, *running_);
        if (isOutOfReach(*region)) faults::otherDevice(access, *region, *running_);
        if (region->space != Space::Constant) {
            checkAndRecord(access, *region);
        } else if (access.writes()) {
            faults::writeToConstant(access, *region, *running_);
        }

        if (!races_.isSettled() || earlyRead_ || badIndex_) {
            shortcuts.revokeAll();
        } else if (mayUseShortcuts_ && access.manner == Access::Manner::Plain &&
                   access.kind != Access::Kind::Atomic && isFollowedByShortcuts(access, *region)) {
            shortcuts.allow(access.site, timeline_.sites.numberOf(access.site), *region,
                            ordering());
        }
    }

private:
    struct BadIndex {
        const char* arrayType;
        long long index;
        Site site;
    };
    struct EarlyRead {
        Access access;
        const Region* region;
        Running thread;
        size_t racesBefore;
    };
    struct Misaligned {
        const void* address;
        size_t alignment;
    };
    struct Overflow {
        Site site;
        Record when;
    };

    Ordering& ordering() { return timeline_.ordering; }

    faults::Where here() {
        const Overflow& overflow = overflows_[running_->thread];
        return {*running_, ordering().isInThisBlock(overflow.when) ? overflow.site : nullptr};
    }

    void checkAndRecord(const Access& access, Region& region) {
        Shadow& shadow = shadowOf(region);
        const size_t offset = region.offsetOf(access.address);
        if (shadow.shift != 0 && (offset | access.bytes) % 4 != 0) shadow.splitIntoBytes();
        const bool reads =
            access.kind == Access::Kind::Read ||
            (access.kind == Access::Kind::Atomic && access.atomic != Atomic::Exchange);
        if (reads && isUninitialised(access, region)) noteUninitialised(access, region);
        if (earlyRead_ && ++accessesSinceEarlyRead_ > kPatience) reportEarlyRead();
        if (region.space == Space::Shared) {
            if (access.writes()) noteSharedInUse(region);
        } else if (reads && access.bytes == sizeof(void*) && offset % sizeof(void*) == 0 &&
                   region.origin != Region::Origin::Variable &&
                   !shadow.wasWrittenByKernel(offset)) {
            hostPointers_.loaded(*reinterpret_cast<const char* const*>(access.address));
        }
        races_.record(access, region, *running_);
    }

    // Shortcuts do not look at records that were set aside, which matter to a read only if they
    // may be atomics'.
    static bool isFollowedByShortcuts(const Access& access, const Region& region) {
        if (region.space == Space::Constant) return true;
        const Shadow& shadow = *region.shadow;
        return shadow.setAside.empty() || (!access.writes() && !shadow.updates.exist());
    }

    // A struct of two doubles is reported as 16 bytes too, and needs only 8. So for 16 bytes, the
    // compiler must have said that the type needs more.
    bool isMisaligned(const Access& access, Region& region) {
        for (Misaligned& pointer : misaligned_) {
            if (pointer.address == access.address && pointer.alignment == access.bytes) {
                pointer = {};
                return true;
            }
        }
        const auto address = reinterpret_cast<uintptr_t>(access.address);
        const auto& vectors = shadowOf(region).misalignedVectors;
        if (!vectors.empty() && vectors.count({access.bytes, address % access.bytes}) > 0)
            return true;
        // With no such promise, as for memcpy or a packed struct, nvcc moves single bytes.
        const bool wasPromised =
            sawMisalignedPointer_ || access.isVolatile() || access.kind == Access::Kind::Atomic;
        return wasPromised && access.alignment == access.bytes &&
               address % std::min<size_t>(access.alignment, 8) != 0;
    }

    bool isOutOfReach(const Region& region) const {
        const int device = running_->operation->stream.device;
        return region.device != device && region.space == Space::Device &&
               region.origin != Region::Origin::Variable &&
               machine().devices[device].peers.count(region.device) == 0;
    }

    void reportWildAccess(const Access& access, const Region* region) {
        // An uninitialised index or pointer is the cause of a wild access that follows it.
        reportEarlyRead();
        races_.settle();
        badIndex_.reset();
        if (region == nullptr && reinterpret_cast<uintptr_t>(access.address) < (1 << 20)) {
            faults::nullPointer(access, *running_);
        } else if (region == nullptr) {
            hostPointers_.report(access, here());
        } else if (!region->isLive()) {
            faults::useAfterFree(access.site, *region, here());
        } else {
            faults::outOfBounds(access, *region, here());
            if (AddressSpace::isMapped(*region, access.address, access.bytes)) return;
        }
        hasLostThreads = true;
        endThread();
    }

    // Only if no byte was set, because a struct's padding is copied with it.
    bool isUninitialised(const Access& access, Region& region) {
        // A library such as fread can fill managed memory unseen, and shared memory loses its
        // records at a grid's barrier. There, a lone byte may match by chance.
        const bool mayLackRecords = region.space == Space::Managed ||
                                    (region.space == Space::Shared && hasPassedGridBarrier_);
        if (!looksFresh(access.address, access.bytes) || hasLostThreads ||
            (mayLackRecords && access.bytes < 4))
            return false;
        const Shadow& shadow = *region.shadow;
        const size_t first = region.offsetOf(access.address);
        for (size_t offset = first; offset < first + access.bytes; ++offset) {
            const size_t cell = offset >> shadow.shift;
            const bool hasValue = region.space == Space::Shared
                                      ? ordering().isInThisBlock(shadow.writes[cell]) ||
                                            ordering().isInThisBlock(shadow.updates[cell])
                                      : !isUnwritten(region, offset);
            if (hasValue) return false;
        }
        return true;
    }

    // A shared value may be missing only because its writer has not had its turn yet. That is a
    // race, and the writer will report it with both lines. So the verdict waits for the next
    // barrier, unless a debugger is to stop in this thread.
    void noteUninitialised(const Access& access, const Region& region) {
        if (badIndex_) {
            reportBadIndex();
        } else if (region.space != Space::Shared || isBeingDebugged()) {
            faults::uninitialised(access, region, here());
        } else if (!earlyRead_) {
            earlyRead_ = {access, &region, *running_, races_.count()};
            accessesSinceEarlyRead_ = 0;
        }
    }

    void noteSharedInUse(const Region& region) {
        if (std::count(sharedInUse_.begin(), sharedInUse_.end(), &region) > 0) return;
        sharedInUse_.push_back(&region);
        size_t staticBytes = 0;
        for (const Region* each : sharedInUse_)
            staticBytes += each->origin == Region::Origin::Variable ? each->bytes : 0;
        if (staticBytes + running_->grid->dynamicSharedBytes > running_->grid->sharedLimit)
            faults::tooMuchShared(staticBytes, *running_);
    }

    void reportEarlyRead() {
        const std::optional<EarlyRead> read = std::exchange(earlyRead_, std::nullopt);
        if (read && races_.count() == read->racesBefore)
            faults::uninitialised(read->access, *read->region, {read->thread});
    }

    void reportBadIndex() {
        if (const std::optional<BadIndex> bad = std::exchange(badIndex_, std::nullopt))
            faults::badIndex(bad->arrayType, bad->index, bad->site, here());
    }

    Timeline& timeline_;
    RaceFinder races_;
    HostPointers hostPointers_;
    PendingCopies pendingCopies_;
    const Running* running_ = nullptr;
    bool hasPassedGridBarrier_ = false;
    bool mayUseShortcuts_ = false;
    std::vector<const Region*> sharedInUse_;  // by this launch
    std::optional<BadIndex> badIndex_;
    std::optional<EarlyRead> earlyRead_;
    size_t accessesSinceEarlyRead_ = 0;
    bool sawMisalignedPointer_ = false;
    std::array<Misaligned, 2> misaligned_{};
    std::array<Overflow, kMaxThreads> overflows_{};
};

}  // namespace

void addKernelChecks(Timeline& timeline) {
    addObserver(new KernelChecks(timeline));
}

}  // namespace primer::emulator
