// For each word of a region: who wrote it, read it and updated it, and whether it has a value yet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "checker/record.hpp"
#include "model/clock.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

inline bool looksFresh(const char* address, size_t bytes) {
    return std::all_of(address, address + bytes, [](char byte) { return byte == kFreshByte; });
}

// One record for each cell of a region. They cost no memory until the first is stored.
class Records {
public:
    Records() = default;
    Records(Records&& other) noexcept { *this = std::move(other); }
    Records& operator=(Records&& other) noexcept;
    ~Records();

    bool exist() const { return cells_ != nullptr; }
    Record operator[](size_t cell) const { return exist() ? cells_[cell] : Record(); }

    // Null unless they exist.
    Record* cells() const { return cells_; }

    void create(size_t count);
    void splitEach(size_t parts);

private:
    Record* cells_ = nullptr;
    size_t count_ = 0;
};

struct Shadow {
    // Reads and atomics that were replaced while their stream's work was unfinished.
    struct SetAside {
        StreamId stream;
        Time newest;
        Records records;
    };

    explicit Shadow(size_t regionBytes) : bytes(regionBytes) {}

    Records& created(Records& records) const {
        if (!records.exist()) records.create(cellCount());
        return records;
    }

    Records& recordsFor(Access::Kind kind) {
        return created(kind == Access::Kind::Read    ? reads
                       : kind == Access::Kind::Write ? writes
                                                     : updates);
    }

    // Calls visit(record, wrote) for each that an access of this kind could conflict with.
    template <typename Visit>
    void forEachRecord(size_t cell, Access::Kind kind, Visit visit) const {
        visit(writes[cell], true);
        if (kind != Access::Kind::Atomic) visit(updates[cell], true);
        if (kind != Access::Kind::Read) visit(reads[cell], false);
        forEachFurtherRecord(cell, kind, visit);
    }

    // The same, without the cell's three main records.
    template <typename Visit>
    void forEachFurtherRecord(size_t cell, Access::Kind kind, Visit visit) const {
        const auto visitIfOther = [&](Record record) {
            const bool wrote = record.style() == Record::Atomic;
            if (kind != (wrote ? Access::Kind::Atomic : Access::Kind::Read)) visit(record, wrote);
        };
        visitIfOther(secondLanes[cell]);
        for (const SetAside& older : setAside) visitIfOther(older.records[cell]);
    }

    void keepAside(size_t cell, Record record, StreamId stream);
    void dropSetAsideBefore(Time horizon);

    // Cells start out four bytes wide, until a kernel makes a smaller access.
    void narrowCellsTo(size_t accessBytes) {
        if (accessBytes % (1U << shift) != 0) split(accessBytes % 2 == 0 ? 1 : 0);
    }
    void split(unsigned newShift);
    size_t cellCount() const { return (bytes >> shift) + 4; }

    // For values that come from the host or a copy. A kernel's are known from its records.
    void markSet(size_t offset, size_t length);
    bool isMarkedSet(size_t offset) const { return isAllSet || (!set.empty() && set[offset]); }
    bool wasWrittenByKernel(size_t offset) const;

    size_t bytes;
    unsigned shift = 2;  // from an offset to its cell
    Records writes;
    Records reads;
    Records updates;  // by atomics
    // Another lane of the warp in `reads` or `updates`. Lanes run together, so the first one may go
    // on to write the cell after the others have used it.
    Records secondLanes;
    std::vector<SetAside> setAside;
    Time lastUse = 0;  // within the last operation that left a record here
    bool isAllSet = false;
    std::vector<bool> set;
};

// A region that a static initialiser allocated before the checker started gets its shadow here.
inline Shadow& shadowOf(Region& region) {
    if (!region.shadow) {
        region.shadow = std::make_shared<Shadow>(region.bytes);
        region.shadow->isAllSet = true;
    }
    return *region.shadow;
}

// Whether a byte of global memory still has no value.
inline bool isUnwritten(Region& region, size_t offset) {
    const Shadow& shadow = shadowOf(region);
    return region.start[offset] == kFreshByte && !shadow.isMarkedSet(offset) &&
           !shadow.wasWrittenByKernel(offset);
}

}  // namespace primer::emulator
