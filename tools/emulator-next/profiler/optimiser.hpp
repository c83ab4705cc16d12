// A profiled program is compiled without optimisation. These stand in for two things that nvcc
// does.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "profiler/requests.hpp"

namespace primer::emulator {

// nvcc does not load a value again while a register still holds it.
class Registers {
public:
    // Returns whether the request is a load that nvcc could leave out.
    bool absorb(const Request& request) {
        std::deque<Request>& held = held_[request.step.isShared ? 1 : 0];
        if (request.step.kind != Access::Kind::Read)
            held.clear();  // the store may overlap any of them
        if (request.step.kind == Access::Kind::Atomic || isNeverLeftOut(request.step.manner))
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

    static bool isNeverLeftOut(Access::Manner manner) {
        return manner != Access::Manner::Plain && manner != Access::Manner::Bulk;
    }

    static bool covers(const Request& earlier, const Request& later) {
        const ptrdiff_t offset = later.distanceFrom(earlier);
        return offset >= 0 && offset + later.step.bytes <= earlier.step.bytes &&
               later.isShiftOf(earlier);
    }

    std::array<std::deque<Request>, 2> held_;
};

// nvcc makes one wide access of p[i].x and p[i].y, if the type is aligned as float2 and float4 are.
// The type is not known here. So both are counted, but neither is blamed for its stride.
class VectorMembers {
public:
    // 8 or 16 if neighbouring lanes use one part each of neighbouring pieces of that size, else 0.
    static ptrdiff_t vectorBytesOf(const Request& request) {
        const unsigned second = request.firstLane() + 1;
        if (second == kLanes || !request.has(second)) return 0;
        const ptrdiff_t stride = request.addresses[second] - request.step.address;
        return (stride == 8 || stride == 16) && stride > request.step.bytes ? stride : 0;
    }

    // Call it with a warp's requests in order. If this one and a recent one may be members of the
    // same vectors, it returns the recent one.
    std::optional<Step> partnerOf(const Request& request) {
        const ptrdiff_t stride = vectorBytesOf(request);
        if (stride == 0) return std::nullopt;
        std::optional<Step> partner;
        for (const Request& earlier : recent_) {
            const ptrdiff_t distance = std::abs(request.distanceFrom(earlier));
            if (earlier.step.kind == request.step.kind && distance > 0 && distance < stride &&
                request.isShiftOf(earlier))
                partner = earlier.step;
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
