// Turns a crash in a kernel, or in free() of CUDA's memory, into a report.
#pragma once

namespace primer::emulator {

// Any other crash goes to the handler that was there before.
void catchCrashes();

// From now on the calling thread handles a crash on a spare stack, because the fault may be that
// the GPU thread's own is full.
void catchCrashesInKernels();

}  // namespace primer::emulator
