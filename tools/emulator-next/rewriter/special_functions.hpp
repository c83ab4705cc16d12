// In C++17, <cmath> defines the Bessel functions and their relatives. Few programs use them, and
// they are a tenth of the time that a small one takes to compile.
#pragma once

#include <string>

namespace primer::emulator {

// The text without their definitions, or all of it if it might use one of them.
std::string withoutUnusedSpecialFunctions(std::string preprocessed);

}  // namespace primer::emulator
