// Each GPU thread's loads, stores and shuffles.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "checker/races.hpp"
#include "model/settings.hpp"

namespace primer::emulator {

// For how many requests a report may be held back. A faulty loop may never reach a barrier.
constexpr size_t kPatience = 100'000;

class KernelChecks final : public WarpCheck {
public:
    void launchBegan(const Running& current) override {
        running_ = &current;
        hasPassedGridBarrier_ = false;
        ordering_.launchBegan(*current.grid, timeline_.horizonOf(current.operation));
    }

    // All of the launch so far is now ordered before the rest, as if it had been another launch.
    void gridBarrierPassed() override {
        launchBegan(*running_);
        hasPassedGridBarrier_ = true;
    }

    void launchEnded() override { races_.reportHeld(); }

    void errorFound() override {
        release(badIndex_);
        races_.reportHeld();
        release(earlyRead_);
    }

    void recovered() override {
        badIndex_ = earlyRead_ = nullptr;
        races_.held.clear();
        races_.forgetBlock();
        faults::forgetReports();
        hasLostThreads = false;
    }

    void blockBegan() override { ordering_.blockBegan(running_->cluster); }

    void blockEnded() override {
        release(badIndex_);
        release(earlyRead_);
        races_.forgetBlock();
    }

    void barrierPassed(uint32_t warps) override {
        ordering_.barrierPassed(running_->firstWarp, warps);
        ordering_.isWholeBlock(warps) ? blockEnded() : release(badIndex_);
    }

    void lanesMet(Lanes lanes) override { ordering_.lanesMet(running_->warpInCluster(), lanes); }
    void fenced(Lanes lanes, Scope scope) override {
        ordering_.fenced(running_->warpInCluster(), lanes, scope);
    }

    void proxyFenced(Lanes lanes, bool forGlobal, bool forShared) override {
        ordering_.proxyFenced(running_->warpInCluster(), lanes, forGlobal, forShared);
    }

    void noticed(const Hazard& hazard) override {
        using Kind = Hazard::Kind;
        const Kind kind = hazard.kind;
        if (kind == Kind::IntOverflow) {
            // Hash functions overflow on purpose, so this only explains a later fault.
            forEachLane(hazard.lanes, [&](unsigned lane) {
                overflows_[running_->threadInCluster() + lane] = {
                    hazard.site, {ordering_.now(), 0, 0, Record::Plain}};
            });
        } else if (kind == Kind::IndexOutside) {
            // Held back, because the access that follows may give a report with the array's name.
            if (badIndex_) return;
            badIndex_ = [held = hazard, type = std::string(hazard.name),
                         where = whereIs(firstLane(hazard.lanes))]() mutable {
                held.name = type.c_str();  // the hazard's own does not last
                faults::reportHazard(held, where);
            };
        } else if (kind == Kind::LocalOverrun && badIndex_) {
            release(badIndex_);
        } else if (kind == Kind::LocalOverrun || kind == Kind::DivisionByZero ||
                   kind == Kind::HalfOverflow ||
                   ((kind == Kind::UnsetLocal || (kind == Kind::AbsentLane && !hasLostThreads)) &&
                    !isInCub(hazard.site))) {
            faults::reportHazard(hazard, whereIs(firstLane(hazard.lanes)));
        }
    }

    void accessed(const Request& request) override {
        if (request.region != nullptr) return check(request, *request.region, request.lanes);
        forEachLane(request.lanes, [&](unsigned lane) {
            Region* region = request.regions[lane];
            if (isValid(request.accessOf(lane), region, lane)) check(request, *region, 1U << lane);
        });
    }

private:
    // Makes a report that has been held back.
    using Held = std::function<void()>;

    static void release(Held& held) {
        if (held) std::exchange(held, nullptr)();
    }

    faults::Where whereIs(unsigned lane) const {
        const auto& [site, when] = overflows_[running_->threadInCluster() + lane];
        return {running_->inLane(lane), ordering_.isInThisBlock(when) ? site : nullptr};
    }

    // Reports an access that is misaligned, or lies outside every live region.
    bool isValid(const Access& access, const Region* region, unsigned lane) {
        const bool isInside =
            region != nullptr && region->isLive() && region->holds(access.address, access.bytes);
        const size_t alignment = access.bytes & -access.bytes;
        if (isInside && reinterpret_cast<uintptr_t>(access.address) % alignment == 0) return true;

        badIndex_ = nullptr;
        if (region == nullptr) {
            faults::reportStrayAccess(access, whereIs(lane));
        } else {
            const FaultId kind = isInside           ? FaultId::MisalignedAccess
                                 : region->isLive() ? faults::outOfBoundsIn(region->space, access)
                                                    : FaultId::UseAfterFree;
            faults::reportAccess(kind, access, *region, whereIs(lane));
        }
        hasLostThreads = hasLostThreads || region == nullptr || isInside ||
                         !AddressSpace::isMapped(*region, access.address, access.bytes);
        return false;
    }

    void check(const Request& request, Region& region, Lanes lanes) {
        const Access& access = request.access;
        const auto reportFirstLane = [&](FaultId kind) {
            const unsigned lane = firstLane(lanes);
            faults::reportAccess(kind, request.accessOf(lane), region, whereIs(lane));
        };
        if (badIndex_ && access.writes()) release(badIndex_);
        if (isOutOfReach(region)) reportFirstLane(FaultId::OtherDevice);
        if (region.space == Space::Constant) {
            if (access.writes()) reportFirstLane(FaultId::WriteToConstant);
            return;
        }
        Shadow& shadow = shadowOf(region);
        shadow.narrowCellsTo(access.bytes | reinterpret_cast<uintptr_t>(region.start));
        // A wgmma's tile may be larger than the data, if the rest of the result is thrown away.
        const bool reads =
            (access.kind == Access::Kind::Read && access.manner != Access::Manner::Wgmma) ||
            (access.kind == Access::Kind::Atomic && access.atomic != Atomic::Exchange);
        if (reads && (region.space == Space::Shared || !shadow.isAllSet) && !hasLostThreads) {
            const bool isOnePlace = request.pattern == Request::Pattern::Same;
            forEachLane(isOnePlace ? lanes & -lanes : lanes, [&](unsigned lane) {
                if (*request.addresses[lane] == kFreshByte) checkInitialised(request, region, lane);
            });
        }
        requestsWhileHeld_ = earlyRead_ || !races_.held.empty() ? requestsWhileHeld_ + 1 : 0;
        if (requestsWhileHeld_ > kPatience) errorFound();
        races_.record(request, region, lanes, *running_);
    }

    bool isOutOfReach(const Region& region) const {
        const int device = running_->operation->stream.device;
        return region.device != device && region.space == Space::Device &&
               region.origin != Region::Origin::Variable &&
               machine().devices[device].peers.count(region.device) == 0;
    }

    // Blocks share one shadow of their shared memory. Once they take turns, only the bytes tell.
    bool anyHasValue(Region& region, size_t first, size_t end) const {
        const Shadow& shadow = *region.shadow;
        for (size_t at = first; at < end; ++at) {
            if (region.space == Space::Shared
                    ? ordering_.isInThisBlock(shadow.writes[at >> shadow.shift]) ||
                          ordering_.isInThisBlock(shadow.updates[at >> shadow.shift]) ||
                          (hasPassedGridBarrier_ && region.start[at] != kFreshByte)
                    : !isUnwritten(region, at))
                return true;
        }
        return false;
    }

    __attribute__((noinline)) void checkInitialised(const Request& request, Region& region,
                                                    unsigned lane) {
        const Access access = request.accessOf(lane);
        const bool isShared = region.space == Space::Shared;
        const size_t offset = region.offsetOf(access.address);
        // One byte with a value is enough, because a struct's padding is copied with it. A library
        // such as fread can fill managed memory unseen, and there a lone byte may match by chance.
        if (anyHasValue(region, offset, offset + access.bytes) ||
            ((isShared ? hasPassedGridBarrier_ : region.space == Space::Managed) &&
             access.bytes < 4))
            return;
        if (access.manner == Access::Manner::Barrier)
            return faults::reportAccess(FaultId::MbarrierBeforeInit, access, region, whereIs(lane));
        const bool followsMember =
            anyHasValue(region, offset - std::min<size_t>(offset, 8), offset);
        if ((isShared && isInCub(access.site)) ||
            (followsMember && isPartOfStructCopy(access.site, *running_->grid->kernel)))
            return;

        // A shared value may be missing only because its writer has not had its turn yet. That is a
        // race, and the writer will report it with both lines. So the verdict waits for the next
        // barrier, unless a debugger is to stop in this thread.
        if (badIndex_) {
            release(badIndex_);
        } else if (!isShared) {
            faults::reportAccess(FaultId::UninitialisedGlobal, access, region, whereIs(lane));
        } else if (!earlyRead_ &&
                   !lasting<MbarrierChecks>().reportIdleWait(running_->warpInCluster(), true)) {
            earlyRead_ = [=, &region, thread = running_->inLane(lane), races = races_.count] {
                if (races_.count == races)
                    faults::reportAccess(FaultId::UninitialisedShared, access, region, {thread});
            };
            if (isBeingDebugged()) release(earlyRead_);
        }
    }

    RaceFinder races_;
    bool hasPassedGridBarrier_ = false;
    size_t requestsWhileHeld_ = 0;
    Held badIndex_;
    Held earlyRead_;
    std::array<std::pair<Site, Record>, Record::kNoThread> overflows_{};  // the last of each thread
};

}  // namespace primer::emulator
