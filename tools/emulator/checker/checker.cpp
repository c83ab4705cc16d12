// cpu-nvcc --check: looks at every access and barrier, and stops at the first fault.
#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "checker/faults.hpp"
#include "checker/host_memory.hpp"
#include "checker/races.hpp"
#include "checker/shortcuts.hpp"
#include "counters/activity.hpp"

namespace primer::emulator {
namespace {

// New memory is filled with this. A write that the compiler does not report, such as one inside
// a library function, then still shows.
constexpr char kFreshByte = '\xa7';

// A loop whose bound is uninitialised may never reach a barrier.
constexpr size_t kPatience = 10'000'000;

class Checker final : public Observer {
public:
    void allocated(Region& region) override {
        region.shadow = std::make_shared<Shadow>(region.bytes);
        region.shadow->allSetByHost = region.space == Space::Pinned;
        if (region.space != Space::Pinned) std::memset(region.start, kFreshByte, region.bytes);
    }

    void hostWrote(Region& region, size_t offset, size_t bytes) override {
        if (region.shadow) region.shadow->markSetByHost(offset, bytes);
    }

    void hostAccessed(const Access& access, const Region& region) override {
        if (region.freedAt != nullptr) faults::useAfterFree(access.site, region);
        if (!region.isVisibleToHost()) faults::devicePointerOnHost(access, region);
        if (!region.holds(access.address, access.bytes)) faults::outOfBounds(access, region);
        if (access.kind == Access::Kind::Write && region.shadow) {
            const DeviceLock lock;
            region.shadow->markSetByHost(access.address - region.start, access.bytes);
        }
    }

    void copiedFreedMemory(const Region& region, const void* site) override {
        faults::useAfterFree(site, region);
    }

    void launchBegan() override {
        shortcuts.revokeAll();
        hostMemory_.survey();
        races_.ordering().launchBegan();
    }

    void blockBegan() override {
        races_.ordering().blockBegan();
        firstAtBarrier_.reset();
        firstToEnd_.reset();
    }

    void blockEnded() override {
        reportEarlyRead();
        for (const Region* region : sharedInUse_)
            std::memset(region->start, kFreshByte, region->bytes);
        sharedInUse_.clear();
    }

    void barrierPassed() override {
        // Leaving with `return` is allowed: a GPU counts those threads as having arrived.
        if (firstAtBarrier_ && firstToEnd_)
            faults::divergentBarrier(*firstAtBarrier_, *firstToEnd_);
        reportEarlyRead();
        firstAtBarrier_.reset();
        races_.ordering().barrierPassed();
    }

    void reachedBarrier(const void* site) override {
        if (!firstAtBarrier_) firstAtBarrier_ = self(site);
        if (firstAtBarrier_->site != site) faults::divergentBarrier(*firstAtBarrier_, self(site));
    }

    void lanesMet(unsigned warp, unsigned lanes) override {
        races_.ordering().lanesMet(warp, lanes);
    }
    void fenced() override { races_.ordering().fenced(); }

    // Held back, because the access that follows may give a fuller report, with the array's name.
    void indexedOutside(const char* arrayType, long long index, const void* site) override {
        if (!badIndex_) badIndex_ = {arrayType, index, site};
    }

    void threadPaused(bool finished) override {
        races_.settle();
        reportBadIndex();
        if (finished && std::exchange(reachedEnd, false) && !firstToEnd_)
            firstToEnd_ = self(nullptr);
    }

    void accessed(const Access& access, Region* region) override {
        if (region == nullptr && hostMemory_.kernelMay(access)) return;
        // An uninitialised index or pointer is the cause of a wild access that follows it.
        if (earlyRead_ && (region == nullptr || !region->holds(access.address, access.bytes)))
            reportEarlyRead();
        if (region == nullptr) faults::hostPointerInKernel(access);
        const bool writes = access.kind != Access::Kind::Read;
        if (writes) races_.settle();
        if (region->freedAt != nullptr) faults::useAfterFree(access.site, *region);
        if (!region->holds(access.address, access.bytes)) faults::outOfBounds(access, *region);
        if (writes) reportBadIndex();
        const auto offset = static_cast<size_t>(access.address - region->start);
        // A struct of two doubles is reported as 16 bytes too, and needs only 8.
        if ((offset & (std::min<size_t>(access.alignment, 8) - 1)) != 0 &&
            access.alignment == access.bytes) {
            faults::misaligned(access, *region);
        }
        if (region->space == Space::Constant) {
            if (writes) faults::writeToConstant(access, *region);
            return;
        }

        if (!region->shadow) adoptEarlyRegion(*region);
        if (region->shadow->shift != 0 && (offset | access.bytes) % 4 != 0)
            region->shadow->splitIntoBytes();
        const bool reads =
            !writes || (access.kind == Access::Kind::Atomic && access.atomic != Atomic::Exchange);
        if (reads && isUninitialised(access, *region, offset)) {
            reportBadIndex();
            noteUninitialised(access, *region);
        }
        if (earlyRead_ && ++accessesSinceEarlyRead_ > kPatience) reportEarlyRead();
        if (region->space == Space::Shared && writes &&
            std::count(sharedInUse_.begin(), sharedInUse_.end(), region) == 0) {
            sharedInUse_.push_back(region);
        }
        races_.record(access, *region);
    }

private:
    struct BadIndex {
        const char* arrayType;
        long long index;
        const void* site;
    };

    static faults::Party self(const void* site) {
        return {site, running.block, running.thread, false};
    }

    // It was allocated by a static initialiser that ran before the checker's.
    static void adoptEarlyRegion(Region& region) {
        region.shadow = std::make_shared<Shadow>(region.bytes);
        region.shadow->allSetByHost = true;
    }

    // Only if no byte was set, because a struct's padding is copied with it.
    bool isUninitialised(const Access& access, const Region& region, size_t offset) {
        const Shadow& shadow = *region.shadow;
        // A library such as fread can fill managed memory unseen, and a lone byte may match by
        // chance.
        if (shadow.allSetByHost || (region.space == Space::Managed && access.bytes < 4))
            return false;
        for (size_t i = 0; i < access.bytes; ++i) {
            if (access.address[i] != kFreshByte || shadow.isSetByHost(offset + i)) return false;
            const Record write = shadow.writes[(offset + i) >> shadow.shift];
            if (region.space == Space::Shared ? races_.ordering().isInThisBlock(write)
                                              : write.time() != 0)
                return false;
        }
        return true;
    }

    // A shared value may be missing only because its writer has not had its turn yet. That is a
    // race, and the writer will report it with both lines. So the verdict waits for the next
    // barrier.
    void noteUninitialised(const Access& access, const Region& region) {
        if (region.space != Space::Shared) faults::uninitialised(access, region);
        if (!earlyRead_) earlyRead_ = {access, &region, running.thread};
    }

    void reportEarlyRead() const {
        if (!earlyRead_) return;
        running.thread = earlyRead_->thread;
        faults::uninitialised(earlyRead_->access, *earlyRead_->region);
    }

    void reportBadIndex() const {
        if (badIndex_) faults::badIndex(badIndex_->arrayType, badIndex_->index, badIndex_->site);
    }

    struct EarlyRead {
        Access access;
        const Region* region;
        unsigned thread;
    };

    RaceFinder races_;
    HostMemory hostMemory_;
    std::vector<const Region*> sharedInUse_;
    std::optional<BadIndex> badIndex_;
    std::optional<EarlyRead> earlyRead_;
    size_t accessesSinceEarlyRead_ = 0;
    std::optional<faults::Party> firstAtBarrier_;
    std::optional<faults::Party> firstToEnd_;
};

}  // namespace

bool enableChecker() {
    static Observer* const checker = observers[observerCount++] = new Checker;
    enableActivityReport();
    return checker != nullptr;
}

}  // namespace primer::emulator
