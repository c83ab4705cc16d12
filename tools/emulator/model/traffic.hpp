// Totals of kernels' memory accesses.
#pragma once

#include <cstdint>

#include "model/access.hpp"

namespace primer::emulator {

// A generic address can lead each lane to another kind of memory. This calls visit(lanes, region)
// once for each kind, with the region of the first of those lanes. Lanes with none are left out.
template <typename Visit>
void forEachSpace(const Request& request, Visit visit) {
    if (request.region != nullptr) return visit(request.lanes, *request.region);
    for (Lanes left = request.lanes; left != 0;) {
        Region* first = request.regions[firstLane(left)];
        Lanes alike = 0;
        forEachLane(left, [&](unsigned lane) {
            const Region* own = request.regions[lane];
            if (own == first || (own != nullptr && first != nullptr && own->space == first->space))
                alike |= 1U << lane;
        });
        if (first != nullptr) visit(alike, *first);
        left &= ~alike;
    }
}

struct Traffic {
    uint64_t globalBytesRead = 0;
    uint64_t globalBytesWritten = 0;
    uint64_t globalAtomics = 0;
    uint64_t sharedAccesses = 0;

    void add(const Request& request) {
        const Access& access = request.access;
        forEachSpace(request, [&](Lanes lanes, const Region& region) {
            if (region.space == Space::Constant) return;
            if (region.space == Space::Shared) {
                sharedAccesses += countLanes(lanes);
            } else if (access.kind == Access::Kind::Atomic) {
                globalAtomics += countLanes(lanes);
            } else {
                (access.writes() ? globalBytesWritten : globalBytesRead) +=
                    countLanes(lanes) * access.bytes;
            }
        });
    }
};

}  // namespace primer::emulator
