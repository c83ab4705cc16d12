#include "checker/pending_copies.hpp"

#include <algorithm>

namespace primer::emulator {
namespace {

template <typename Visit>
void forEachWrite(Region& region, size_t offset, size_t bytes, Visit visit) {
    Shadow& shadow = shadowOf(region);
    Record* writes = shadow.recordsFor(Access::Kind::Write).cells();
    std::for_each(writes + (offset >> shadow.shift), writes + ((offset + bytes) >> shadow.shift),
                  visit);
}

}  // namespace

void PendingCopies::start(const Request& writes, Record pending) {
    const size_t bytes = writes.access.bytes;
    forEachLane(writes.lanes, [&](unsigned lane) {
        Region* region = writes.regionOf(lane);
        if (region == nullptr || !region->holds(writes.addresses[lane], bytes)) return;
        const size_t offset = region->offsetOf(writes.addresses[lane]);
        Thread& own = threads_[pending.thread() + lane];
        own.copies.push_back({region, offset, bytes, own.groups});
        ++count_;
        forEachWrite(*region, offset, bytes, [&](Record& write) { write = pending.inLane(lane); });
    });
}

void PendingCopies::wait(unsigned thread, size_t newestGroups, Time now) {
    Thread& own = threads_[thread];
    auto copy = own.copies.begin();
    for (; copy != own.copies.end() && own.groups - copy->group > newestGroups; ++copy, --count_) {
        forEachWrite(*copy->region, copy->offset, copy->bytes, [&](Record& write) {
            if (write.time() == Record::kPending)
                write = {now, thread, write.site(), Record::Plain};
        });
    }
    own.copies.erase(own.copies.begin(), copy);
}

void PendingCopies::endBlock(Time now) {
    for (unsigned thread = 0; count_ > 0; ++thread) {
        commit(thread);
        wait(thread, 0, now);
    }
}

bool PendingCopies::isCommitted(unsigned thread, const char* address) const {
    const Thread& own = threads_[thread];
    return std::none_of(own.copies.begin(), own.copies.end(), [&](const Copy& copy) {
        return copy.group == own.groups &&
               copy.region->offsetOf(address) - copy.offset < copy.bytes;
    });
}

}  // namespace primer::emulator
