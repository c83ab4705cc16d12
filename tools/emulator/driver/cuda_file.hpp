// Compiles a .cu file: clang reads it once for each side, and the host's object gets the PTX.
#pragma once

#include "driver/clang.hpp"

namespace primer::emulator {

// Throws a BuildError.
void compileCuda(const Toolchain& tools, const Clang& clang, const std::string& source,
                 const std::string& object);

}  // namespace primer::emulator
