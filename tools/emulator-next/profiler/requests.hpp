// Rebuilds a warp's memory requests from what its lanes did one after another.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "model/observer.hpp"

namespace primer::emulator {

// One thing that one lane did.
struct Step {
    Site site;
    const char* address;  // null on entering a basic block
    uint32_t depth;       // bytes of stack in use, which is more inside a call
    uint8_t bytes;
    Access::Kind kind;
    bool isShared;
    Access::Manner manner;
};

struct Request {
    Step step;  // of its first lane
    unsigned lanes;
    std::array<const char*, kLanes> addresses;  // those of idle lanes mean nothing

    bool has(unsigned lane) const { return (lanes >> lane & 1) != 0; }
    unsigned laneCount() const { return __builtin_popcount(lanes); }
    unsigned firstLane() const { return __builtin_ctz(lanes); }
    // From the first active lane to the last, with the idle ones between them.
    unsigned span() const { return kLanes - __builtin_clz(lanes) - firstLane(); }

    // Whether each of its lanes is as far from the same lane of `other` as its first lane is.
    bool isShiftOf(const Request& other) const;
    ptrdiff_t distanceFrom(const Request& other) const {
        return step.address - other.addresses[firstLane()];
    }
};

using WarpTrace = std::array<std::vector<Step>, kLanes>;

// Runs the lanes together as a GPU does: those deepest in a call, then those earliest in the code,
// go first. So lanes that split at a branch or leave a loop early join again where the paths meet.
void replay(const WarpTrace& trace, const std::function<void(const Request&)>& visit);

}  // namespace primer::emulator
