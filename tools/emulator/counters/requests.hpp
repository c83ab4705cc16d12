// Rebuilds a warp's memory requests from what its lanes did one after another, and prices them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "model/observer.hpp"

namespace primer::emulator {

// One thing that one lane did.
struct Step {
    const void* site;
    const char* address;  // null on entering a basic block
    uint32_t depth;       // bytes of stack in use, which is more inside a call
    uint8_t bytes;
    Access::Kind kind;
    bool isShared;
    Access::Manner manner;
};

struct Request {
    Step step;  // of one of its lanes
    unsigned lanes;
    std::array<const char*, kLanes> addresses;
};

using WarpTrace = std::array<std::vector<Step>, kLanes>;

// Runs the lanes together as a GPU does: those deepest in a call, then those earliest in the code,
// go first. So lanes that split at a branch or leave a loop early join again where the paths meet.
void replay(const WarpTrace& trace, const std::function<void(const Request&)>& visit);

// The 32-byte pieces of global memory that the request touches.
unsigned sectorsOf(const Request& request);

// The extra passes that shared memory needs because lanes want different words of one bank.
unsigned bankConflictsOf(const Request& request);

}  // namespace primer::emulator
