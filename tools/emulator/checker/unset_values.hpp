// Follows which bytes have a value through allocations, copies, fills and host code.
//
// Copying device memory that was never written is harmless: think of a struct's padding, or a list
// that is only partly filled. It is a fault when host code then reads those bytes.
#pragma once

#include <cstring>
#include <map>

#include "checker/checks.hpp"
#include "hooks/watch.hpp"
#include "model/images.hpp"

namespace primer::emulator {

inline bool looksFresh(const char* address, size_t bytes) {
    return std::all_of(address, address + bytes, [](char byte) { return byte == kFreshByte; });
}

// Calls visit(first, length, isUnset) for each run of bytes in a row. Ordinary memory has no
// region.
template <typename Visit>
void forEachRun(Region* region, const char* row, size_t width, Visit visit) {
    const bool mayHaveGaps = region != nullptr && !shadowOf(*region).isAllSet;
    size_t done = 0;
    for (size_t at = 0; mayHaveGaps && at < width; ++at) {
        const void* fresh = std::memchr(row + at, kFreshByte, width - at);
        if (fresh == nullptr) break;
        const size_t first = static_cast<const char*>(fresh) - row;
        for (at = first; at < width && isUnwritten(*region, region->offsetOf(row + at));) ++at;
        // A library such as fread can fill managed memory unseen, and a byte may match by chance.
        if (at - first < (region->space == Space::Managed ? 4U : 1U)) continue;
        visit(done, first - done, false);
        visit(first, at - first, true);
        done = at;
    }
    visit(done, width - done, false);
}

// A library's work uses every value that it reads, so there the fault is immediate.
inline void requireSet(const Access& row, Region& region, const std::string& function) {
    forEachRun(&region, row.address, row.bytes, [&](size_t first, size_t length, bool isUnset) {
        // No element is a single byte.
        if (!isUnset || length == 1 || hasLostThreads || !faults::isFirst(row.site)) return;
        const std::string byte = std::to_string(region.offsetOf(row.address) + first);
        report({FaultId::UninitialisedGlobal,
                callersFrom(row.site),
                {function + " reads byte " + byte + " of " + region.title() +
                 ", which nothing has written. New memory is not zero."},
                "set it first with cudaMemset or cudaMemcpy, and check that the copy succeeded and "
                "counted bytes, not elements."});
    });
}

class UnsetValues final : public Observer {
public:
    void allocated(Region& region) override {
        const bool hasValues =
            region.space == Space::Pinned || region.origin == Region::Origin::Variable;
        region.shadow = std::make_shared<Shadow>(region.bytes, hasValues);
        if (!hasValues) std::memset(region.start, kFreshByte, region.bytes);
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        const Caller& caller = operation->caller;
        if (const auto* copy = std::get_if<Copy>(&operation->work)) return follow(*copy, caller);
        // Nobody sees what this kernel writes, so from now on any byte may have a value.
        if (const auto* grid = std::get_if<Grid>(&operation->work);
            grid != nullptr && !grid->kernel->image->isWatched())
            memory().forEachAllocation([](Region& region) {
                if (region.shadow) region.shadow->isAllSet = true;
            });
        forEachRow(operation->work, caller.site, [&](const Access& row, Region& region) {
            if (!row.writes()) return requireSet(row, region, caller.function);
            shadowOf(region).markSet(region.offsetOf(row.address), row.bytes);
        });
    }

    void hostAccessed(const Access& access, Region* region,
                      const Operation* /*callback*/) override {
        // A bulk copy or a struct's assignment moves bytes, and does not use them.
        const bool mayUseUnset =
            !access.writes() && access.manner == Access::Manner::Plain && access.bytes <= 8;
        const bool isManaged = region != nullptr && region->space == Space::Managed;
        if (region != nullptr && !(region->isLive() && region->isVisibleToHost() &&
                                   region->holds(access.address, access.bytes)))
            return;
        if (mayUseUnset ? hasLostThreads || !looksFresh(access.address, access.bytes)
                        : !(isManaged && access.writes()))
            return;
        const MachineLock lock;
        if (!isManaged) {
            checkReadOfCopy(access);
        } else if (access.writes()) {
            shadowOf(*region).markSet(region->offsetOf(access.address), access.bytes);
        } else if (access.bytes >= 4 && isUnwritten(*region, region->offsetOf(access.address))) {
            faults::reportAccess(FaultId::UninitialisedGlobal, access, *region, {});
        }
    }

private:
    // Where a copy has put bytes with no value in the host's memory.
    struct Landing {
        std::vector<bool> isUnset;
        Caller caller;
        Region source;
    };

    void follow(const Copy& copy, const Caller& caller) {
        const Box& box = copy.box;
        if (box.isEmpty()) return;
        const char* start = copy.to.start;
        const size_t span = copy.to.row(box, box.height * box.depth - 1) + box.width - start;
        Region* from = memory().find(copy.from.start);
        Region* to = memory().find(start);
        const bool isToHost = to == nullptr || to->space == Space::Pinned;
        std::vector<bool> landed;
        for (size_t row = 0; row < box.height * box.depth; ++row) {
            const auto land = [&](size_t first, size_t length, bool isUnset) {
                const char* target = copy.to.row(box, row) + first;
                if (!isToHost && !isUnset) shadowOf(*to).markSet(to->offsetOf(target), length);
                if (!isToHost || !isUnset) return;
                landed.resize(span);
                std::fill_n(landed.begin() + (target - start), length, true);
            };
            forEachRun(from, copy.from.row(box, row), box.width, land);
        }
        if (!isToHost) return;

        // The copy replaces the landings that it overlaps.
        auto overlap = landings_.lower_bound(start);
        if (overlap != landings_.begin() && endOf(*std::prev(overlap)) > start) --overlap;
        landings_.erase(overlap, landings_.lower_bound(start + span));
        if (!landed.empty()) {
            landings_[start] = {std::move(landed), caller, *from};
            landings_[start].source.shadow.reset();
        }
        const char* first = landings_.empty() ? nullptr : landings_.begin()->first;
        const size_t bytes = landings_.empty() ? 0 : endOf(*landings_.rbegin()) - first;
        unsetOnHost = {reinterpret_cast<uintptr_t>(first), bytes};
    }

    static const char* endOf(const std::pair<const char* const, Landing>& entry) {
        return entry.first + entry.second.isUnset.size();
    }

    void checkReadOfCopy(const Access& access) const {
        const auto after = landings_.upper_bound(access.address);
        if (after == landings_.begin()) return;
        const auto& [start, landing] = *std::prev(after);
        const size_t offset = access.address - start;
        // The host may have stored a small value since then that matches by chance.
        for (size_t at = offset; at < offset + (access.bytes < 4 ? 8 : access.bytes); ++at) {
            if (at >= landing.isUnset.size() || !landing.isUnset[at] || start[at] != kFreshByte)
                return;
        }
        if (!faults::isFirst(landing.caller.site)) return;
        const std::vector<Site> reader = callersFrom(access.site);
        Fault fault{
            FaultId::UninitialisedCopy,
            {landing.caller.site},
            {landing.caller.function +
                 (" copies bytes that nothing has written from " + landing.source.title()) + ".",
             lineOf(firstOwnOf(reader)) + ": host code then reads one of them, in element " +
                 std::to_string(offset / access.bytes) + " of the copy."},
            "check that the kernel writes every element that the host uses. Round the number "
            "of blocks up, as (n + threads - 1) / threads, and check the kernel's index."};
        fault.callers.insert(fault.callers.end(), reader.begin(), reader.end());
        report(landing.source.pitch != 0 ? faults::pitchAdvice(landing.source).addedTo(fault)
                                         : fault);
    }

    std::map<const char*, Landing> landings_;  // by start; none overlap
};

}  // namespace primer::emulator
