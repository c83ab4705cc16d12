// Reads the PTX that LLVM prints, with the program's own inline PTX inside it.
//
// cpu-nvcc changes one thing. The line of each .loc is the number of a location, which a directive
// anywhere in the module describes: .location NUMBER "FILE" LINE INLINED_AT_NUMBER
#pragma once

#include <string_view>

#include "ptx/module.hpp"

namespace primer::emulator::ptx {

// Throws an Error.
Module parse(std::string_view text);

}  // namespace primer::emulator::ptx
