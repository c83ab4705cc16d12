// Host code, copies, fills and callbacks: whether their memory is theirs to use, and at that time.
#pragma once

#include <optional>
#include <utility>

#include "checker/checks.hpp"
#include "model/settings.hpp"

namespace primer::emulator {

class HostChecks final : public Observer {
public:
    using Kind = Access::Kind;

    void usedFreedMemory(const Region& region, Site site) override {
        const Access access{region.start, 1, Kind::Read, Access::Manner::Bulk, site};
        faults::reportAccess(FaultId::UseAfterFree, access, region, {});
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool hostWillWait) override {
        reportPeek();
        const Work& work = operation->work;
        if (std::holds_alternative<RecordEvent>(work) || std::holds_alternative<WaitForEvent>(work))
            return;
        timeline_.begin(operation);
        const Site site = operation->caller.site;
        const auto use = [&](const Access& access, Region& region, bool isOver) {
            checkOrder(access, region, operation.get());
            if (!isOver) leaveRecords(access, region, *operation);
        };
        const auto writeAllOf = [&](const void* address, bool isOver) {
            Region& whole = *memory().find(address);
            use({whole.start, whole.bytes, Kind::Write, Access::Manner::Bulk, site}, whole, isOver);
        };
        forEachRow(work, site,
                   [&](const Access& row, Region& region) { use(row, region, hostWillWait); });
        if (const auto* made = std::get_if<Allocate>(&work)) writeAllOf(made->address, false);
        if (const auto* freed = std::get_if<Release>(&work)) writeAllOf(freed->address, true);
    }

    void hostWaited(bool /*explicitly*/) override { reportPeek(); }
    void programEnded() override { reportPeek(); }
    void recovered() override { peek_.reset(); }

    void hostAccessed(const Access& access, Region* region, const Operation* callback) override {
        const MachineLock lock;
        if (peek_ && peek_->first == access.address && access.kind == Kind::Atomic) peek_.reset();
        if (peek_ && peek_->first != access.address) reportPeek();
        if (region == nullptr || !isUsable(access, *region)) return;
        // Another thread may be working for the callback, as OpenMP's do.
        if (callback != nullptr || !machine().isCallbackRunning)
            checkOrder(access, *region, callback);
        if (callback != nullptr) leaveRecords(access, *region, *callback);
    }

private:
    void reportPeek() {
        const auto peek = std::exchange(peek_, std::nullopt);
        if (peek && faults::isFirst(peek->second.callers.front())) report(peek->second);
    }

    static bool isUsable(const Access& access, const Region& region) {
        if (region.isLive() && region.isVisibleToHost()) {
            if (region.holds(access.address, access.bytes)) return true;
            if (region.origin == Region::Origin::Registration) return false;  // the program's own
        }
        const FaultId kind = !region.isLive() ? FaultId::UseAfterFree
                             : region.isVisibleToHost()
                                 ? faults::outOfBoundsIn(region.space, access)
                                 : FaultId::DevicePointerOnHost;
        faults::reportAccess(kind, access, region, {});
        if (!AddressSpace::isMapped(region, access.address, access.bytes))
            stop("The program cannot go on after this fault.\n");
        if (kind == FaultId::DevicePointerOnHost) AddressSpace::mapPointers(region);
        return false;
    }

    // `later` is the operation that makes the access, or null for the host's own code.
    void checkOrder(const Access& access, Region& region, const Operation* later) {
        Shadow& shadow = shadowOf(region);
        const Time horizon = timeline_.horizonOf(later);
        if (shadow.newest < horizon) return;
        shadow.endSweep(0);
        const size_t offset = region.offsetOf(access.address);
        const size_t last = (offset + access.bytes - 1) >> shadow.shift;
        faults::EarlierWork other{};
        bool isUpdate = false;
        for (size_t cell = offset >> shadow.shift; other.operation == nullptr && cell <= last;
             ++cell) {
            timeline_.forEachRecord(shadow, cell, access.kind, later,
                                    [&](Record earlier, bool wrote) {
                                        if (earlier.time() < horizon || other.operation != nullptr)
                                            return;
                                        other = {timeline_.concurrentWith(earlier, later),
                                                 timeline_.siteOf(earlier).site, wrote};
                                        isUpdate = earlier.style() == Record::Atomic;
                                    });
        }
        if (other.operation == nullptr) return;
        if (access.isVolatile()) {
            // Spinning on a flag in pinned or managed memory is one way to wait.
            if (other.wrote && access.kind != Kind::Write)
                machine().order.hostWaits(Clock(other.operation->clock));
        } else if (isUpdate && later == nullptr && !access.writes() && !isBeingDebugged()) {
            if (!peek_)
                peek_.emplace(access.address, faults::missingWait(access, region, later, other));
        } else if (faults::isFirst(access.site)) {
            report(faults::missingWait(access, region, later, other));
        }
    }

    // Only for whole cells, because other work may rightly use the rest of a word.
    void leaveRecords(const Access& access, Region& region, const Operation& operation) {
        const Time start = timeline_.startOf(operation.serial);
        if (operation.isFinished || access.isVolatile()) return;
        Shadow& shadow = shadowOf(region);
        const size_t offset = region.offsetOf(access.address);
        const size_t edges = offset | access.bytes;
        shadow.endSweep(timeline_.horizonOf(nullptr));
        shadow.narrowCellsTo(edges % 4 == 0 ? edges : 4);
        const bool isCallback = std::holds_alternative<Callback>(operation.work);
        const Record now(start, Record::kNoThread, isCallback ? timeline_.numberOf(access.site) : 0,
                         Record::Plain);
        const Time horizon = access.writes() ? kNever : timeline_.horizonOf(&operation);
        Record* records = shadow.change(access.writes() ? shadow.writes : shadow.reads, start);
        const size_t end = (offset + access.bytes) >> shadow.shift;
        for (size_t cell = (offset + shadow.cellBytes() - 1) >> shadow.shift; cell < end; ++cell) {
            const Record earlier = std::exchange(records[cell], now);
            if (earlier.time() >= horizon) timeline_.displace(shadow, cell, earlier, &operation);
        }
    }

    Timeline& timeline_ = lasting<Timeline>();
    // A read of a value that a kernel's atomics change. It is right if it only prepares an atomic.
    std::optional<std::pair<const char*, Fault>> peek_;
};

}  // namespace primer::emulator
