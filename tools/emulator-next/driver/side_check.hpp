// To the host compiler every function is alike. This asks clang's CUDA front end whether a file
// mixes up the two sides, host and device, in a way that nvcc refuses.
#pragma once

#include <string>

#include "driver/arguments.hpp"

namespace primer::emulator {

struct SideCheck {
    std::string refusals;  // the messages, or empty if nothing is refused
    std::string whyOff;    // empty if the check ran
};

SideCheck checkSides(const std::string& source, const Arguments& arguments);

}  // namespace primer::emulator
