#include "checker/shadow.hpp"

#include <sys/mman.h>

#include "checker/shortcuts.hpp"
#include "runtime/memory.hpp"

namespace primer::emulator {
namespace {

size_t recordBytes(size_t regionBytes, unsigned shift) {
    return ((regionBytes >> shift) + 4) * sizeof(Record);
}

Record* mapRecords(size_t regionBytes, unsigned shift) {
    void* pages = mapZeroed(recordBytes(regionBytes, shift));
    madvise(pages, recordBytes(regionBytes, shift), MADV_HUGEPAGE);
    return static_cast<Record*>(pages);
}

}  // namespace

Shadow::Shadow(size_t regionBytes)
    : bytes(regionBytes), writes(mapRecords(bytes, shift)), reads(mapRecords(bytes, shift)) {}

Shadow::~Shadow() {
    shortcuts.revokeAll();
    munmap(writes, recordBytes(bytes, shift));
    munmap(reads, recordBytes(bytes, shift));
}

void Shadow::splitIntoBytes() {
    shortcuts.revokeAll();
    for (Record** records : {&writes, &reads}) {
        Record* split = mapRecords(bytes, 0);
        for (size_t word = 0; word << shift < bytes; ++word) {
            if ((*records)[word].time() != 0)
                std::fill_n(split + (word << shift), 1 << shift, (*records)[word]);
        }
        munmap(*records, recordBytes(bytes, shift));
        *records = split;
    }
    shift = 0;
}

void Shadow::markSetByHost(size_t offset, size_t length) {
    allSetByHost = allSetByHost || length == bytes;
    if (allSetByHost) return;
    setByHost.resize(bytes);
    const auto first = setByHost.begin() + static_cast<std::ptrdiff_t>(offset);
    std::fill(first, first + static_cast<std::ptrdiff_t>(length), true);
}

}  // namespace primer::emulator
