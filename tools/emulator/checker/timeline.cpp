#include "checker/timeline.hpp"

#include <algorithm>

#include "model/device.hpp"
#include "model/fault.hpp"

namespace primer::emulator {

uint16_t Timeline::lookUp(Site site) {
    const auto [entry, isNew] = numbers_.try_emplace(site, sites_.size());
    if (isNew) sites_.push_back({site});
    if (sites_.size() > UINT16_MAX)
        stop("the checker follows at most 65535 loads and stores in device code\n");
    return entry->second;
}

void Timeline::begin(const std::shared_ptr<Operation>& operation) {
    const Time start = ordering.tick();
    if (!entries_.empty()) entries_.back().end = std::min(entries_.back().end, start);
    dropFinished();
    entries_.push_back({start, kNever, operation});
}

Time Timeline::startOf(const Operation& operation) const {
    const auto entry = std::partition_point(entries_.begin(), entries_.end(), [&](const Entry& e) {
        return e.operation->serial < operation.serial;
    });
    return entry == entries_.end() ? kNever : entry->start;
}

Time Timeline::horizonOf(const Operation* later) {
    dropFinished();
    if (later == nullptr) return entries_.empty() ? kNever : entries_.front().start;
    const Operation* oldest = machine().order.oldestOutside(later->clock);
    return oldest == nullptr ? kNever : startOf(*oldest);
}

const Operation* Timeline::concurrentWith(Record record, const Operation* later) const {
    const auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                            [&](const Entry& e) { return e.end <= record.time(); });
    if (entry == entries_.end() || record.time() < entry->start) return nullptr;
    const Operation& earlier = *entry->operation;
    // While a callback runs, another host thread can add work behind it.
    const bool isOrdered = later == nullptr
                               ? earlier.isFinished
                               : later->comesAfter(earlier) || later->serial < earlier.serial;
    return isOrdered ? nullptr : &earlier;
}

// One stream that is never waited for must not keep every later operation alive.
void Timeline::dropFinished() {
    const auto isFinished = [](const Entry& entry) { return entry.operation->isFinished; };
    while (!entries_.empty() && isFinished(entries_.front())) entries_.pop_front();
    if (entries_.size() > 2 * machine().order.unfinishedCount())
        entries_.erase(std::remove_if(entries_.begin(), entries_.end(), isFinished),
                       entries_.end());
}

}  // namespace primer::emulator
