// For each word of a region: who wrote it, read it and updated it, and whether it has a value yet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "checker/record.hpp"
#include "model/clock.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

// New memory is filled with this. A write that the compiler does not report, such as one inside
// a library function, then still shows.
constexpr char kFreshByte = '\xa7';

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

    // Only if they exist.
    Record& at(size_t cell) const { return cells_[cell]; }

    void create(size_t count);
    void splitEachInFour();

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
    ~Shadow();

    // Creates them if need be.
    Records& recordsFor(Access::Kind kind) {
        Records& records = kind == Access::Kind::Read    ? reads
                           : kind == Access::Kind::Write ? writes
                                                         : updates;
        if (!records.exist()) records.create(cellCount());
        return records;
    }

    // Calls visit(record, wrote) for each that an access of this kind could conflict with.
    template <typename Visit>
    PRIMER_INLINE void forEachRival(size_t cell, Access::Kind kind, Visit visit) const {
        visit(writes[cell], true);
        if (kind != Access::Kind::Atomic) visit(updates[cell], true);
        if (kind != Access::Kind::Read) visit(reads[cell], false);
        for (const SetAside& older : setAside) {
            const Record record = older.records[cell];
            const bool wrote = record.style() == Record::Atomic;
            if (kind != (wrote ? Access::Kind::Atomic : Access::Kind::Read)) visit(record, wrote);
        }
    }

    void keepAside(size_t cell, Record record, StreamId stream);
    void dropSetAsideBefore(Time horizon);

    // Cells start out four bytes wide. A kernel's first smaller access makes them one byte wide.
    void splitIntoBytes();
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
    std::vector<SetAside> setAside;
    Time lastUse = 0;  // within the last operation that left a record here
    std::set<std::pair<size_t, size_t>> misalignedVectors;  // their size, and how far out of line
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
