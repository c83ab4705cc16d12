// The shape of a warp's request. The profiler sees only those whose `region` is set.
#pragma once

#include "model/access.hpp"

namespace primer::emulator {

inline bool isShared(const Request& request) {
    return request.region->space == Space::Shared;
}

// From the first active lane to the last, with the idle ones between them.
inline unsigned spanOf(Lanes lanes) {
    return kLanes - __builtin_clz(lanes) - firstLane(lanes);
}

// How far the first lane of `later` is from the same lane of `earlier`.
inline ptrdiff_t distanceBetween(const Request& earlier, const Request& later) {
    return later.access.address - earlier.addresses[firstLane(later.lanes)];
}

// Whether each lane of `later` is that far from its place in `earlier`.
inline bool isShiftOf(const Request& earlier, const Request& later) {
    if ((later.lanes & ~earlier.lanes) != 0) return false;
    const ptrdiff_t distance = distanceBetween(earlier, later);
    bool isShift = true;
    forEachLane(later.lanes, [&](unsigned lane) {
        isShift = isShift && later.addresses[lane] - earlier.addresses[lane] == distance;
    });
    return isShift;
}

}  // namespace primer::emulator
