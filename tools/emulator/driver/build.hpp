// Compiles each input, then links them or makes a library.
#pragma once

#include "driver/arguments.hpp"

namespace primer::emulator {

// Returns the exit code. Throws ArgumentError and BuildError.
int build(const Arguments& arguments);

}  // namespace primer::emulator
