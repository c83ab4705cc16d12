// The options of nvcc that change nothing in an emulated program.
#pragma once

#include "driver/option_reader.hpp"

namespace primer::emulator {

// Returns whether the next option was one of them.
bool skipIgnoredOption(OptionReader& in);

}  // namespace primer::emulator
