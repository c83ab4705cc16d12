#include "checker/shadow.hpp"

#include <sys/mman.h>

#include "model/address_space.hpp"

namespace primer::emulator {
namespace {

// This bounds the memory for an array that many streams read at once.
constexpr size_t kMostStreamsSetAside = 8;

}  // namespace

Records& Records::operator=(Records&& other) noexcept {
    std::swap(cells_, other.cells_);
    std::swap(count_, other.count_);
    return *this;
}

Records::~Records() {
    if (exist()) munmap(cells_, count_ * sizeof(Record));
}

void Records::create(size_t count) {
    count_ = count;
    cells_ = static_cast<Record*>(mapZeroed(count * sizeof(Record)));
    madvise(cells_, count * sizeof(Record), MADV_HUGEPAGE);
}

void Records::splitEach(size_t parts) {
    if (!exist()) return;
    Records split;
    split.create(parts * count_);
    for (size_t cell = 0; cell < count_; ++cell) {
        if (cells_[cell].time() != 0) std::fill_n(split.cells_ + parts * cell, parts, cells_[cell]);
    }
    *this = std::move(split);
}

void Shadow::keepAside(size_t cell, Record record, StreamId stream) {
    auto older = std::find_if(setAside.begin(), setAside.end(),
                              [&](const SetAside& each) { return each.stream == stream; });
    if (older == setAside.end()) {
        if (setAside.size() == kMostStreamsSetAside) return;
        older = setAside.insert(older, {stream, 0, {}});
        older->records.create(cellCount());
    }
    older->records.cells()[cell] = record;
    older->newest = std::max(older->newest, record.time());
}

void Shadow::dropSetAsideBefore(Time horizon) {
    const auto isOver = [&](const SetAside& older) { return older.newest < horizon; };
    setAside.erase(std::remove_if(setAside.begin(), setAside.end(), isOver), setAside.end());
}

void Shadow::split(unsigned newShift) {
    const size_t parts = 1U << (shift - newShift);
    for (Records* records : {&writes, &reads, &updates, &secondLanes}) records->splitEach(parts);
    for (SetAside& older : setAside) older.records.splitEach(parts);
    shift = newShift;
}

void Shadow::markSet(size_t offset, size_t length) {
    isAllSet = isAllSet || length == bytes;
    if (isAllSet) return;
    set.resize(bytes);
    std::fill_n(set.begin() + static_cast<std::ptrdiff_t>(offset), length, true);
}

bool Shadow::wasWrittenByKernel(size_t offset) const {
    const Record write = writes[offset >> shift];
    return (write.time() != 0 && write.style() != Record::Transfer) ||
           updates[offset >> shift].time() != 0;
}

}  // namespace primer::emulator
