// From a file's device code, as clang's IR, to the PTX that the engine runs.
#pragma once

#include "driver/clang.hpp"

namespace primer::emulator {

// Throws SourceError and StepFailed.
std::string compileDevice(const Toolchain& tools, const Clang& clang, const std::string& code);

}  // namespace primer::emulator
