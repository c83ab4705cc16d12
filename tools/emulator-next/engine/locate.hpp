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

// If it returns true, the request is complete. Observers have not been told.
inline bool locateQuickly(const Step& step, Request& request, StateSpace space,
                          const uint64_t* __restrict addresses, int64_t offset) {
    const unsigned first = firstLane(request.lanes);
    const uint64_t bytes = request.access.bytes;
    const Window window = windowAt(step.warp->block, space, addresses[first] + offset);
    if (window.bytes < bytes) return false;

    // A difference that is negative has its top bit set, so one OR tests all lanes.
    const uint64_t start = window.start - offset;
    const uint64_t last = window.bytes - bytes;
    const uint64_t head = addresses[first];
    uint64_t offsets = 0;
    uint64_t room = 0;
    uint64_t unlikeSame = 0;
    uint64_t unlikeConsecutive = 0;
    const auto place = [&](unsigned lane, uint64_t consecutive) {
        const uint64_t at = addresses[lane] - start;
        offsets |= at;
        room |= last - at;
        unlikeSame |= addresses[lane] ^ head;
        unlikeConsecutive |= addresses[lane] ^ consecutive;
        request.addresses[lane] = window.host + at;
    };
    if (request.lanes == kAllLanes) {
        uint64_t consecutive = head;
        for (unsigned lane = 0; lane < kLanes; ++lane, consecutive += bytes)
            place(lane, consecutive);
    } else {
        forEachLane(request.lanes,
                    [&](unsigned lane) { place(lane, head + (lane - first) * bytes); });
    }
    const uint64_t alignment = bytes & -bytes;
    if ((offsets | room) >> 63 != 0 || ((offsets | window.start) & (alignment - 1)) != 0)
        return false;

    request.access.address = request.addresses[first];
    request.region = window.region;
    request.pattern = unlikeSame == 0          ? Request::Pattern::Same
                      : unlikeConsecutive == 0 ? Request::Pattern::Consecutive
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
