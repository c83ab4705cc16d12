// Turns a crash in free() of CUDA's memory into a report.
#pragma once

namespace primer::emulator {

// Any other crash goes to the handler that was there before.
void catchCrashes();

}  // namespace primer::emulator
