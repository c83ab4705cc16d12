// Runs a command for which nvcc is the emulator. Only that command's environment is changed.
#pragma once

#include "driver/arguments.hpp"

namespace primer::emulator {

// This process becomes the command. Returns only if it cannot start, with a shell's exit code.
int runAsNvcc(const Arguments& arguments);

}  // namespace primer::emulator
