// A profiled program keeps every access of its source. These stand in for two things that nvcc
// does.
#pragma once

#include <algorithm>
#include <deque>

#include "profiler/requests.hpp"

namespace primer::emulator {

// nvcc does not load a value again while a register still holds it.
class Registers {
public:
    // Returns whether the request is a load that nvcc could leave out.
    bool absorb(const Request& request) {
        std::deque<Request>& held = held_[isShared(request) ? 1 : 0];
        if (request.access.kind != Access::Kind::Read)
            held.clear();  // the store may overlap any of them
        if (request.access.kind == Access::Kind::Atomic ||
            request.access.manner != Access::Manner::Plain)
            return false;
        if (std::any_of(held.begin(), held.end(),
                        [&](const Request& earlier) { return covers(earlier, request); }))
            return true;
        held.push_front(request);
        if (held.size() > kHeld) held.pop_back();
        return false;
    }

    void clear() {
        for (std::deque<Request>& held : held_) held.clear();
    }

private:
    static constexpr size_t kHeld = 16;

    static bool covers(const Request& earlier, const Request& later) {
        const ptrdiff_t offset = distanceBetween(earlier, later);
        return offset >= 0 && offset + later.access.bytes <= earlier.access.bytes &&
               isShiftOf(earlier, later);
    }

    std::array<std::deque<Request>, 2> held_;
};

// nvcc makes one wide access of p[i].x and p[i].y, if the type is aligned as float2 and float4 are.
// The type is not known here. So both are counted, but neither is blamed for its stride.
class VectorMembers {
public:
    // 8 or 16 if neighbouring lanes use one part each of neighbouring pieces of that size, else 0.
    static ptrdiff_t vectorBytesOf(const Request& request) {
        const unsigned second = firstLane(request.lanes) + 1;
        if (second == kLanes || !hasLane(request.lanes, second)) return 0;
        const ptrdiff_t stride = request.addresses[second] - request.access.address;
        return (stride == 8 || stride == 16) &&
                       stride > static_cast<ptrdiff_t>(request.access.bytes)
                   ? stride
                   : 0;
    }

    // Call it with a warp's requests in order. If this one and a recent one may be members of the
    // same vectors, it returns the recent one's site.
    Site partnerOf(const Request& request) {
        const ptrdiff_t stride = vectorBytesOf(request);
        if (stride == 0) return nullptr;
        Site partner = nullptr;
        for (const Request& earlier : recent_) {
            const ptrdiff_t distance = std::abs(distanceBetween(earlier, request));
            if (earlier.access.kind == request.access.kind && distance > 0 && distance < stride &&
                isShiftOf(earlier, request))
                partner = earlier.access.site;
        }
        recent_.push_front(request);
        if (recent_.size() > kRecent) recent_.pop_back();
        return partner;
    }

    void clear() { recent_.clear(); }

private:
    static constexpr size_t kRecent = 12;

    std::deque<Request> recent_;
};

}  // namespace primer::emulator
