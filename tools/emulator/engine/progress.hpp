// On a terminal, shows how far a long launch has got.
#pragma once

namespace primer::emulator {

struct LaunchState;

// Null takes the line off the screen: when the launch ends, or before a report is printed.
void showProgressOf(const LaunchState* launch);

}  // namespace primer::emulator
