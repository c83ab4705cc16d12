// Much of what a thread works out, such as its arguments, is the same for the whole launch.
#pragma once

#include "ptx/control_flow.hpp"
#include "ptx/decoder.hpp"

namespace primer::emulator::ptx {

// Moves those instructions to the launch's prologue, and makes constants of their results.
void hoistUniformValues(std::vector<BasicBlock>& blocks, size_t registerCount, Linker& linker);

}  // namespace primer::emulator::ptx
