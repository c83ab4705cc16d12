#include "checker/unwritten_copies.hpp"

#include <cstring>

#include "checker/checks.hpp"

namespace primer::emulator {
namespace {

// Calls visit(first, length, isUnwritten) for each run of bytes in a row of the source.
template <typename Visit>
void forEachRun(Region* region, const char* row, size_t width, Visit visit) {
    size_t done = 0;
    const bool mayHaveGaps = region != nullptr && !shadowOf(*region).isAllSet;
    for (size_t at = 0; mayHaveGaps && at < width; ++at) {
        const auto* fresh = static_cast<const char*>(std::memchr(row + at, kFreshByte, width - at));
        if (fresh == nullptr) break;
        const size_t first = fresh - row;
        for (at = first; at < width && isUnwritten(*region, region->offsetOf(row + at));) ++at;
        // A library such as fread can fill managed memory unseen, and a byte may match by chance.
        if (at - first < (region->space == Space::Managed ? 4U : 1U)) continue;
        visit(done, first - done, false);
        visit(first, at - first, true);
        done = at;
    }
    visit(done, width - done, false);
}

}  // namespace

void requireWritten(const Routine::Area& area, Region& region, const Caller& caller) {
    for (size_t row = 0; row < area.box.height * area.box.depth; ++row) {
        const char* start = area.rows.row(area.box, row);
        forEachRun(&region, start, area.box.width, [&](size_t first, size_t length, bool isUnset) {
            // No element is a single byte.
            if (!isUnset || length == 1 || hasLostThreads || !faults::isFirst(caller.site)) return;
            const std::string byte = std::to_string(region.offsetOf(start + first));
            report({FaultId::UninitialisedGlobal,
                    callersFrom(caller.site),
                    {caller.function + (" reads byte " + byte + " of " + region.title()) +
                     ", which nothing has written. New memory is not zero."},
                    "set it first with cudaMemset or cudaMemcpy, and check that the copy succeeded "
                    "and counted bytes, not elements."});
        });
    }
}

void UnwrittenCopies::follow(const Copy& copy, Region* to, Region* from, const Caller& caller) {
    const size_t rows = copy.box.height * copy.box.depth;
    const size_t span = copy.to.row(copy.box, rows - 1) + copy.box.width - copy.to.start;
    const bool isToHost = to == nullptr || to->space == Space::Pinned;
    std::vector<bool> isUnwritten;
    for (size_t row = 0; row < rows; ++row) {
        const char* target = copy.to.row(copy.box, row);
        forEachRun(from, copy.from.row(copy.box, row), copy.box.width,
                   [&](size_t first, size_t length, bool hasNoValue) {
                       if (!isToHost && !hasNoValue)
                           shadowOf(*to).markSet(to->offsetOf(target + first), length);
                       if (!isToHost || !hasNoValue) return;
                       isUnwritten.resize(span);
                       std::fill_n(isUnwritten.begin() + (target + first - copy.to.start), length,
                                   true);
                   });
    }
    if (!isToHost) return;

    // The copy replaces the landings that it overlaps.
    auto overlap = landings_.lower_bound(copy.to.start);
    if (overlap != landings_.begin()) {
        const auto& [before, landing] = *std::prev(overlap);
        if (before + landing.isUnwritten.size() > copy.to.start) --overlap;
    }
    landings_.erase(overlap, landings_.lower_bound(copy.to.start + span));
    if (!isUnwritten.empty() && from != nullptr) {
        landings_[copy.to.start] = {
            std::move(isUnwritten), caller, from->title(),
            from->pitch != 0 ? std::optional(faults::pitchAdvice(*from)) : std::nullopt};
    }
    unwrittenOnHost = {};
    if (landings_.empty()) return;
    const char* first = landings_.begin()->first;
    const auto& [last, landing] = *landings_.rbegin();
    unwrittenOnHost = {reinterpret_cast<uintptr_t>(first),
                       last - first + landing.isUnwritten.size()};
}

void UnwrittenCopies::checkHostRead(const Access& access) const {
    const auto after = landings_.upper_bound(access.address);
    if (after == landings_.begin() || hasLostThreads) return;
    const auto& [start, landing] = *std::prev(after);
    const size_t offset = access.address - start;
    // The host may have stored a small value since then that matches by chance.
    const size_t end = offset + (access.bytes < 4 ? 8 : access.bytes);
    if (end > landing.isUnwritten.size() || !looksFresh(access.address, access.bytes)) return;
    for (size_t at = offset; at < end; ++at) {
        if (!landing.isUnwritten[at] || start[at] != kFreshByte) return;
    }
    if (!faults::isFirst(landing.caller.site)) return;
    const std::vector<Site> reader = callersFrom(access.site);
    Fault fault{FaultId::UninitialisedCopy,
                {landing.caller.site},
                {landing.caller.function +
                     (" copies bytes that nothing has written from " + landing.source) + ".",
                 lineOf(firstOwnOf(reader)) + ": host code then reads one of them, in element " +
                     std::to_string(offset / access.bytes) + " of the copy."},
                "check that the kernel writes every element that the host uses. Round the number "
                "of blocks up, as (n + threads - 1) / threads, and check the kernel's index."};
    fault.callers.insert(fault.callers.end(), reader.begin(), reader.end());
    report(landing.advice ? landing.advice->addedTo(fault) : fault);
}

}  // namespace primer::emulator
