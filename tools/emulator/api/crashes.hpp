// Turns a crash of host code into a report, where a mistake with CUDA explains it.
#pragma once

namespace primer::emulator {

// Any other crash goes to the handler that was there before.
void catchCrashes();

}  // namespace primer::emulator
