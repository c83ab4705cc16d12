#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "primer/variant.hpp"

namespace sort {

// The kernels' indices have 32 bits, and `onesweep` needs a few of those numbers for itself.
constexpr size_t kMaxSize = 4000000000;

// A sort puts the keys in rising order, and moves each value with its key. It is stable, which
// means that equal keys keep their order. The arrays are on the device, as cudaMalloc returned
// them, and do not overlap. To sort keys alone, set both arrays of values to nullptr.
struct Arrays {
    const uint32_t* keys;
    const uint32_t* values;
    uint32_t* sortedKeys;
    uint32_t* sortedValues;
    unsigned size;
};

// `workspace` is on the device too. It holds workspaceSize() elements, with any contents.
using Launch = void(const Arrays& arrays, uint32_t* workspace);

// Each of these has a file of its own.
void launchSplit(const Arrays& arrays, uint32_t* workspace);
void launchRadix(const Arrays& arrays, uint32_t* workspace);
void launchCoalesced(const Arrays& arrays, uint32_t* workspace);
void launchOnesweep(const Arrays& arrays, uint32_t* workspace);
void launchFitted(const Arrays& arrays, uint32_t* workspace);

inline std::vector<primer::Variant<Launch>> variants() {
    return {{"split", launchSplit},
            {"radix", launchRadix},
            {"coalesced", launchCoalesced},
            {"onesweep", launchOnesweep},
            {"fitted", launchFitted}};
}

// The keys that one block takes, in `radix`, `coalesced` and `onesweep`. Larger tiles give longer
// runs of equal digits, and this is the most that fits in a block's 48 KiB of shared memory.
constexpr unsigned kTileSize = 38 * 256;

// The most keys that `fitted` sorts with one block. It needs twice the shared memory for each.
constexpr unsigned kMostForOneBlock = kTileSize / 2;

// A workspace holds a spare array for the keys, one for the values if there are any, and then
// counts. `onesweep` needs the most counts: 1024 for each tile, and up to 2048 more.
inline size_t spareSize(size_t size) {
    return (size + 31) / 32 * 32;  // so that the next array starts a cache line
}

inline size_t workspaceSize(size_t size, bool hasValues) {
    if (size > kMaxSize) throw std::length_error("a sort may have at most 4 billion keys");
    return (hasValues ? 2 : 1) * spareSize(size) + 1024 * (size / kTileSize + 3);
}

inline unsigned* countsIn(uint32_t* workspace, const Arrays& a) {
    return workspace + (a.values != nullptr ? 2 : 1) * spareSize(a.size);
}

// What a pass reads and writes: input -> spare -> output -> spare -> output, and so on. After an
// even number of passes, the result is in the output.
inline Arrays arraysOfPass(int pass, const Arrays& a, uint32_t* workspace) {
    uint32_t* spareKeys = workspace;
    uint32_t* spareValues = a.values != nullptr ? workspace + spareSize(a.size) : nullptr;
    if (pass == 0) return {a.keys, a.values, spareKeys, spareValues, a.size};
    if (pass % 2 == 1) return {spareKeys, spareValues, a.sortedKeys, a.sortedValues, a.size};
    return {a.sortedKeys, a.sortedValues, spareKeys, spareValues, a.size};
}

// The CPU reference, for when each value is the first position of its key: 0, 1, 2, and so on.
// Sorting by the key and then by that position is what "stable" means.
struct Sorted {
    std::vector<uint32_t> keys;
    std::vector<uint32_t> positions;
};

inline Sorted reference(const std::vector<uint32_t>& keys) {
    std::vector<uint64_t> pairs(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) pairs[i] = uint64_t{keys[i]} << 32 | i;
    std::sort(pairs.begin(), pairs.end());
    Sorted sorted{keys, keys};
    for (size_t i = 0; i < keys.size(); ++i) {
        sorted.keys[i] = static_cast<uint32_t>(pairs[i] >> 32);
        sorted.positions[i] = static_cast<uint32_t>(pairs[i]);
    }
    return sorted;
}

}  // namespace sort
