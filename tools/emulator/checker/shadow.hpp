// For each cell of a region: who wrote it, read it and updated it, and whether it has a value yet.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "checker/record.hpp"
#include "model/address_space.hpp"
#include "model/clock.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

// One record for each cell of a region. They cost no memory until the first is stored.
struct Records {
    Record operator[](size_t cell) const { return cells ? cells.get()[cell] : Record(); }

    // Null if all are older than that.
    const Record* since(Time time) const { return newest >= time ? cells.get() : nullptr; }

    std::shared_ptr<Record> cells;
    Time newest = 0;
};

// Any number of streams may read one cell at once, or update it. This keeps the records that had to
// make room while their operations were unfinished: each stream's newest, for each run of bytes.
class Displaced {
public:
    const StreamMap& at(size_t offset) {
        flush();
        return std::prev(runs_.upper_bound(offset))->second;
    }

    void add(size_t start, size_t end, StreamId stream, Record record) {
        if (start != end_ || record.bits() != record_) {
            flush();
            if (record.bits() != record_) added_ = {stream, record_ = record.bits()};
            start_ = start;
            newest = std::max(newest, record.time());
        }
        end_ = end;
    }

    Time newest = 0;

private:
    void flush() {
        while (start_ < end_) {
            auto next = runs_.upper_bound(start_);
            const size_t end = next == runs_.end() ? end_ : std::min(end_, next->first);
            StreamMap records = std::prev(next)->second;
            next = runs_.try_emplace(next, end, records);
            records.merge(added_);  // equal neighbours get copies of one map, and become one run
            if (next->second.isCopyOf(records)) next = runs_.erase(next);
            const auto own = runs_.insert_or_assign(next, start_, records);
            if (start_ > 0 && std::prev(own)->second.isCopyOf(records)) runs_.erase(own);
            start_ = end;
        }
    }

    std::map<size_t, StreamMap> runs_{{0, {}}};  // by first byte

    // The latest record, and the bytes that it has yet to be added to.
    uint64_t record_ = 0;
    StreamMap added_;
    size_t start_ = 0;
    size_t end_ = 0;
};

struct Shadow {
    Shadow(size_t regionBytes, bool hasValues) : bytes(regionBytes), isAllSet(hasValues) {}

    // For storing records of that time.
    Record* change(Records& records, Time time) {
        if (!records.cells) create(records);
        records.newest = std::max(records.newest, time);
        newest = std::max(newest, time);
        return records.cells.get();
    }

    // Moves the sweep to `reads`, except for what is older than `horizon`.
    void endSweep(Time horizon) {
        for (const auto& [cell, lanes, first] : std::exchange(sweep, {})) {
            for (unsigned lane = 0; first.time() >= horizon && lane < kLanes; ++lane) {
                if (hasLane(lanes, lane))
                    change(reads, first.time())[cell + lane] = first.inLane(lane);
            }
        }
    }

    // Cells start out as wide as the widest vector, and are split when an access needs that.
    size_t cellBytes() const { return size_t{1} << shift; }
    void narrowCellsTo(size_t multiple) {
        if ((multiple & (cellBytes() - 1)) != 0) split(__builtin_ctzll(multiple));
    }

    // For values that come from the host or a copy. A kernel's are known from its records.
    void markSet(size_t offset, size_t length) {
        isAllSet = isAllSet || length == bytes;
        if (isAllSet) return;
        set.resize(bytes);
        std::fill_n(set.begin() + static_cast<std::ptrdiff_t>(offset), length, true);
    }

    size_t bytes;
    bool isAllSet;
    std::vector<bool> set;
    unsigned shift = 4;  // from an offset to its cell
    Records writes;
    Records reads;
    Records updates;  // by atomics
    // Another lane of the warp in `reads` or `updates`. Lanes run together, so the first one may go
    // on to write the cell after the others have used it.
    Records secondLanes;
    Displaced displacedReads, displacedUpdates;
    // What the wgmma and the bulk copies of each warpgroup read, with the time that they ended.
    std::map<unsigned, Records> asyncReads;
    // Reads that are not in `reads` yet: each of a run of cells beyond the last, by a warp's lanes.
    // Many kernels read an array just so, and then its records are never needed.
    std::vector<std::tuple<size_t, Lanes, Record>> sweep;  // the cell and the record are lane 0's
    Time newest = 0;

private:
    void create(Records& records) const {
        const size_t size = ((bytes >> shift) + 16) * sizeof(Record);
        records.cells.reset(static_cast<Record*>(mapZeroed(size)),
                            [size](Record* cells) { munmap(cells, size); });
        madvise(records.cells.get(), size, MADV_HUGEPAGE);
    }

    void split(unsigned newShift) {
        endSweep(0);
        const size_t cells = (bytes >> shift) + 1;
        const size_t parts = size_t{1} << (std::exchange(shift, newShift) - newShift);
        const auto splitEach = [&](Records& records) {
            const std::shared_ptr<Record> wide = records.cells;
            if (wide) create(records);
            for (size_t cell = 0; wide && cell < cells; ++cell) {
                const Record record = wide.get()[cell];
                if (record.time() != 0)
                    std::fill_n(records.cells.get() + parts * cell, parts, record);
            }
        };
        for (Records* records : {&writes, &reads, &updates, &secondLanes}) splitEach(*records);
        for (auto& [warpgroup, records] : asyncReads) splitEach(records);
    }
};

// A region that a static initialiser allocated before the checker started gets its shadow here.
inline Shadow& shadowOf(Region& region) {
    if (!region.shadow) region.shadow = std::make_shared<Shadow>(region.bytes, true);
    return *region.shadow;
}

// Whether a byte of global memory still has no value.
inline bool isUnwritten(Region& region, size_t offset) {
    const Shadow& shadow = shadowOf(region);
    if (region.start[offset] != kFreshByte || shadow.isAllSet ||
        (!shadow.set.empty() && shadow.set[offset]))
        return false;
    const Record write = shadow.writes[offset >> shadow.shift];
    return (write.time() == 0 || write.thread() == Record::kNoThread) &&
           shadow.updates[offset >> shadow.shift].time() == 0;
}

}  // namespace primer::emulator
