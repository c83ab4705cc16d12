// What the numbers mean that device code uses as addresses.
//
// An address in global or constant memory is the one that host code has. Shared and local memory
// have small addresses of their own, and each has a window among the generic ones.
#pragma once

#include <cstddef>
#include <cstdint>

namespace primer::emulator {

// Its low half is not zero, so that a cast to 32 bits does not pass for a shared address.
constexpr uint64_t kSharedWindow = 0x0100'0000'8000'0000;
constexpr uint64_t kLocalWindow = 0x0200'0000'0000'0000;

inline bool isInSharedWindow(uint64_t generic) {
    return generic >> 56 == kSharedWindow >> 56;
}
inline bool isInLocalWindow(uint64_t generic) {
    return generic >> 56 == kLocalWindow >> 56;
}

// An H100 keeps the first KiB of shared memory for itself.
constexpr size_t kFirstSharedOffset = 1024;

// In a watched program, an address also carries the number of the variable that it was made from,
// counted from 1. So an overrun cannot hide in a neighbour.
struct TaggedOffset {
    size_t variable;  // 0 if it is not known
    int64_t offset;
};

template <int offsetBits>
struct Tags {
    static constexpr uint64_t kHalf = uint64_t{1} << (offsetBits - 1);

    static uint64_t join(size_t variable, size_t offset) {
        return (variable << offsetBits) + offset;
    }
    static TaggedOffset split(uint64_t address) {
        const size_t variable = (address + kHalf) >> offsetBits;
        return {variable, static_cast<int64_t>(address - join(variable, 0))};
    }
};

using SharedTags = Tags<20>;
constexpr size_t kMostSharedTags = 31;
using LocalTags = Tags<36>;

// Above its tag, a shared address has 0 for the block's own memory, or another block's rank plus 1.
constexpr unsigned kOwnerShift = 25;
constexpr uint64_t kNoSuchOwner = 31;

inline uint64_t ownerIn(uint64_t address) {
    return address >> kOwnerShift & kNoSuchOwner;
}
inline uint64_t withOwner(uint64_t address, uint64_t owner) {
    return address ^ (ownerIn(address) ^ owner) << kOwnerShift;
}

// So that a small negative index stays inside the window.
constexpr uint64_t kFirstLocalAddress = 1 << 24;

}  // namespace primer::emulator
