// Where each lane of a warp is waiting, and which of them can go on.
#pragma once

#include <array>

#include "emulator/kernel.h"
#include "emulator/warp.h"
#include "model/running.hpp"

namespace primer::emulator {

// The return addresses that lead to a call, outermost first.
struct CallPath {
    std::array<Site, 12> sites;

    CallPath() = default;
    CallPath(Site innermost, const void* frame, const char* stack);
};

struct Warp {
    // Each of these is a set of lanes. A lane in none is running or has finished.
    unsigned ready = 0;  // also lanes that have not started
    unsigned atBarrier = 0;
    unsigned stepping = 0;
    unsigned converging = 0;
    unsigned exchanging = 0;
    unsigned printing = 0;

    struct Lane {
        unsigned mask;  // the lanes it waits for
        unsigned met;
        Word offered;
        Word delivered;  // what it offered at its last meeting, for the others to read
        Site site;
    };

    std::array<Lane, kLanes> lanes{};
    std::array<CallPath, kLanes> paths{};
    std::array<device::PrintPlace, kLanes> printPlaces{};
    device::PrintPlace lastPrinted{};

    // Of the instruction for the whole warp that these lanes have reached.
    unsigned withOperands = 0;
    const char* instruction = nullptr;
    std::array<void*, kLanes> operands{};

    // Makes every group ready whose lanes have all arrived. `number` is this warp's in its block.
    void completeMeetings(unsigned number);

private:
    void release(unsigned& waiting, unsigned group);
    void releaseNextPrinters();
};

}  // namespace primer::emulator
