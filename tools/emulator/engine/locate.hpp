// The quick way from a warp's addresses to the host's, for lanes that all stay inside one region.
#pragma once

#include "engine/addresses.hpp"
#include "engine/block.hpp"
#include "model/memory.hpp"

namespace primer::emulator {

// Addresses that may be used, and where they lie on the host.
struct Window {
    uint64_t start = 0;
    size_t bytes = 0;
    char* host = nullptr;
    Region* region = nullptr;
};

Window sharedVariableAt(Block& block, uint32_t address);

// As on a GPU, a plain run can go a little past the end of an array.
inline Window windowAt(Block& block, StateSpace space, uint64_t address) {
    if (space == StateSpace::Shared ||
        (space == StateSpace::Generic && isInSharedWindow(address))) {
        const uint64_t base = space == StateSpace::Shared ? 0 : kSharedWindow;
        Window window = isObserved() ? sharedVariableAt(block, address - base)
                                     : Window{0, block.sharedBytes(), block.sharedMemory()};
        window.start += base;
        return window;
    }
    Region* region =
        memory().find(reinterpret_cast<void*>(address));  // NOLINT(performance-no-int-to-ptr)
    if (region == nullptr || !region->isLive()) return {0, 0, nullptr, region};
    return {reinterpret_cast<uint64_t>(region->start),
            isObserved() ? region->bytes : AddressSpace::mappedBytes(*region), region->start,
            region};
}

constexpr unsigned kHalfWarp = kLanes / 2;

// A block that is 16 threads wide gives each half of a warp a row of its own.
struct Stride {
    bool isRegular = false;
    uint64_t bytes = 0;  // from lane to lane, within each half
};

inline Stride strideOf(const uint64_t* addresses) {
    using Vector __attribute__((vector_size(32), aligned(8), may_alias)) = uint64_t;
    const uint64_t stride = addresses[1] - addresses[0];
    Vector differences{};
#pragma GCC unroll 8
    for (const unsigned lane : {0, 4, 8, 11, 16, 20, 24, 27}) {
        differences |= (*reinterpret_cast<const Vector*>(addresses + lane + 1) -
                        *reinterpret_cast<const Vector*>(addresses + lane)) ^
                       stride;
    }
    return {(differences[0] | differences[1] | differences[2] | differences[3]) == 0 &&
                stride >> 32 == 0,
            stride};
}

// If it returns true, the request is complete. Observers have not been told.
inline bool locateQuickly(const Step& step, Request& request, StateSpace space,
                          const uint64_t* __restrict addresses, int64_t offset, Stride& stride) {
    const unsigned first = firstLane(request.lanes);
    const uint64_t bytes = request.access.bytes;
    const Window window = windowAt(step.warp->block, space, addresses[first] + offset);
    if (window.bytes < bytes) return false;

    // A difference that is negative has its top bit set, so one OR tests all lanes.
    const uint64_t start = window.start - offset;
    uint64_t offsets = 0;
    uint64_t room = 0;
    const auto test = [&](unsigned lane) {
        offsets |= addresses[lane] - start;
        room |= window.bytes - bytes - (addresses[lane] - start);
    };
    bool isSame = true;
    bool isConsecutive = true;
    const auto compare = [&](unsigned lane) {
        isSame &= addresses[lane] == addresses[first];
        isConsecutive &= addresses[lane] == addresses[first] + (lane - first) * bytes;
    };
    if (request.lanes == kAllLanes) stride = strideOf(addresses);
    if (stride.isRegular) {
        test(0), test(kHalfWarp - 1), test(kHalfWarp), test(kLanes - 1);
        compare(1), compare(kHalfWarp);
        offsets |= stride.bytes;
    } else if (request.lanes == kAllLanes) {
        for (unsigned lane = 0; lane < kLanes; ++lane) test(lane);
        isSame = isConsecutive = false;
    } else {
        forEachLane(request.lanes, [&](unsigned lane) { test(lane), compare(lane); });
    }
    const uint64_t alignment = bytes & -bytes;
    if ((offsets | room) >> 63 != 0 || ((offsets | window.start) & (alignment - 1)) != 0)
        return false;

    const uint64_t distance = reinterpret_cast<uint64_t>(window.host) - start;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane)
        request.addresses[lane] = reinterpret_cast<char*>(
            addresses[lane] + distance);  // NOLINT(performance-no-int-to-ptr)
    request.access.address = window.host + (addresses[first] - start);
    request.region = request.regions[first] = window.region;  // null for unobserved shared memory
    request.pattern = isSame          ? Request::Pattern::Same
                      : isConsecutive ? Request::Pattern::Consecutive
                                      : Request::Pattern::Scattered;
    return true;
}

// The offset in local memory of an address there. It ends the lane if there is none.
size_t localOffset(const Step& step, unsigned lane, uint64_t address, size_t bytes);

// Gives an address in the generic window the number of this variable.
uint64_t tagLocalVariable(const Step& step, uint64_t address, size_t bytes, uint64_t name);

// A kernel's parameters are host memory that it may read.
bool isInArguments(const Step& step, uint64_t address, size_t bytes);

}  // namespace primer::emulator
