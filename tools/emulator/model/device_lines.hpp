// Where each instruction of a kernel came from. In device code, a Site points to a DeviceLine.
#pragma once

#include <cstddef>

#include "model/text.hpp"

namespace primer::emulator {

struct DeviceLine {
    const char* file = "";
    int line = 0;                         // 0 if the compiler made the instruction up
    const DeviceLine* inlinedAt = nullptr;  // the call that this line was inlined into
};

// They last as long as the program.
DeviceLine* makeDeviceLines(size_t count);

// Null for a place in host code.
const DeviceLine* deviceLineAt(Site site);

}  // namespace primer::emulator
