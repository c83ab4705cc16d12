// PTX uses a new register for nearly every value. Sharing them keeps a warp in the CPU's cache.
#pragma once

#include <vector>

#include "ptx/control_flow.hpp"

namespace primer::emulator::ptx {

// Turns each of the `count` virtual registers into an offset, and returns the bytes that they take.
size_t allocateRegisters(std::vector<BasicBlock>& blocks, size_t count);

}  // namespace primer::emulator::ptx
