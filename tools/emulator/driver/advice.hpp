// What to write instead, for the errors of clang that a CUDA programmer meets most.
#pragma once

#include <string>

namespace primer::emulator {

// A note for each kind of error in `errors` that has one.
std::string adviceOn(const std::string& errors);

}  // namespace primer::emulator
