// The quick way from a warp's addresses to the host's, for lanes that all stay inside one region.
#pragma once

#include "engine/addresses.hpp"
#include "engine/block.hpp"
#include "model/memory.hpp"

namespace primer::emulator {

Window sharedVariableAt(Block& block, uint32_t address);

// As on a GPU, a plain run can go a little past the end of an array.
inline Window windowAt(Block& block, StateSpace space, uint64_t address) {
    if (space == StateSpace::Shared ||
        (space == StateSpace::Generic && isInSharedWindow(address))) {
        uint64_t base = space == StateSpace::Shared ? 0 : kSharedWindow;
        Block* owner = &block;
        if (const uint64_t rank = ((address - base) >> kOwnerShift) - 1;
            rank < kMaxClusterBlocks && rank < block.cluster.size() && rank != block.rank) {
            owner = &block.cluster.block(rank);
            base += (rank + 1) << kOwnerShift;
        }
        Window window = isObserved() ? sharedVariableAt(*owner, address - base)
                                     : Window{0, owner->sharedBytes(), owner->sharedMemory()};
        window.owner = owner;
        window.start += base;
        return window;
    }
    Region* region =
        memory().find(reinterpret_cast<void*>(address));  // NOLINT(performance-no-int-to-ptr)
    if (region == nullptr) return {};
    const size_t bytes = isObserved() ? region->bytes : AddressSpace::mappedBytes(*region);
    return {reinterpret_cast<uint64_t>(region->pointer), region->isLive() ? bytes : 0,
            region->start, region};
}

void keepWindow(const Step& step, Window window);

// The same for an access that the running instruction is about to make.
inline Window windowAt(const Step& step, StateSpace space, uint64_t address) {
    Block& block = step.warp->block;
    const Window window = windowAt(block, space, address);
    if (space != StateSpace::Shared && block.windows[step.instruction->window].host != window.host)
        keepWindow(step, window);
    return window;
}

constexpr unsigned kHalfWarp = kLanes / 2;

// Whether the addresses in each half of the warp are `stride` apart. The halves are tested apart,
// because a block that is 16 threads wide gives each of them a row.
inline bool areEvenlySpaced(const uint64_t* addresses, uint64_t stride) {
    using Four __attribute__((vector_size(32), aligned(8), may_alias)) = uint64_t;
    const Four* fours = reinterpret_cast<const Four*>(addresses);
    Four wrong = (fours[4] - fours[0]) ^ (addresses[kHalfWarp] - addresses[0]);
#pragma GCC unroll 8
    for (const unsigned i : {1, 2, 3, 5, 6, 7}) wrong |= (fours[i] - fours[i - 1]) ^ (4 * stride);
    return (wrong[0] | wrong[1] | wrong[2] | wrong[3] | stride >> 32) == 0 &&
           addresses[2] - addresses[1] == stride && addresses[3] - addresses[2] == stride;
}

// Where a warp's access lies on the host, if every lane is aligned and inside one window.
struct Placement {
    static constexpr uint64_t kUneven = UINT64_MAX;

    Placement(const Step& step, Lanes lanes, StateSpace space, const uint64_t* lanesAddresses,
              int64_t offset, uint64_t bytes)
        : addresses(lanesAddresses) {
        const Window window = windowAt(step, space, addresses[firstLane(lanes)] + offset);
        if (window.bytes < bytes) return;

        // A difference that is negative has its top bit set, so one OR tests all lanes.
        const uint64_t start = window.start - offset;
        uint64_t offsets = 0;
        uint64_t room = 0;
        const auto test = [&](unsigned lane) {
            offsets |= addresses[lane] - start;
            room |= window.bytes - bytes - (addresses[lane] - start);
        };
        if (lanes != kAllLanes) {
            forEachLane(lanes, test);
        } else if (areEvenlySpaced(addresses, addresses[1] - addresses[0])) {
            stride = addresses[1] - addresses[0];
            offsets = stride;
            test(0), test(kHalfWarp - 1), test(kHalfWarp), test(kLanes - 1);
        } else {
            for (unsigned lane = 0; lane < kLanes; ++lane) test(lane);
        }
        const uint64_t alignment = bytes & -bytes;
        isValid = (offsets | room) >> 63 == 0 && ((offsets | window.start) & (alignment - 1)) == 0;
        distance = reinterpret_cast<uint64_t>(window.host) - start;
        region = window.region;
    }

    template <typename T = char>
    T* at(unsigned lane) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<T*>(addresses[lane] + distance);
    }

    // Completes a request that has its `access` and `lanes`, and tells the observers.
    void announce(const Step& step, Request& request) const {
        const unsigned first = firstLane(request.lanes);
        bool isSame = true;
        bool isConsecutive = true;
        const auto compare = [&](unsigned lane) {
            isSame &= at(lane) == at(first);
            isConsecutive &= at(lane) == at(first) + (lane - first) * request.access.bytes;
        };
        if (stride != kUneven) {
            compare(1), compare(kHalfWarp);
        } else if (request.lanes != kAllLanes) {
            forEachLane(request.lanes, compare);
        } else {
            isSame = isConsecutive = false;
        }
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < kLanes; ++lane) request.addresses[lane] = at(lane);
        request.access.address = at(first);
        request.region = request.regions[first] = region;
        request.pattern = isSame          ? Request::Pattern::Same
                          : isConsecutive ? Request::Pattern::Consecutive
                                          : Request::Pattern::Scattered;
        step.warp->announce(request);
    }

    bool isValid = false;
    const uint64_t* addresses = nullptr;
    uint64_t distance = 0;      // from those to the host's
    uint64_t stride = kUneven;  // from lane to lane within each half, if all lanes are active
    Region* region = nullptr;   // null for shared memory that nobody observes
};

// What mapa gives for a shared address, or for a generic one of shared memory.
inline uint64_t addressInBlock(const Block& from, uint64_t address, uint64_t rank) {
    const bool exists = rank < from.cluster.size();
    return withOwner(address, rank == from.rank ? 0 : exists ? rank + 1 : kNoSuchOwner);
}

// The offset in local memory of an address there. It ends the lane if there is none.
size_t localOffset(const Step& step, unsigned lane, uint64_t address, size_t bytes);

// Gives an address in the generic window the number of this variable.
uint64_t tagLocalVariable(const Step& step, uint64_t address, size_t bytes, uint64_t name);

// A kernel's parameters are host memory that it may read.
bool isInArguments(const Step& step, uint64_t address, size_t bytes);

}  // namespace primer::emulator
