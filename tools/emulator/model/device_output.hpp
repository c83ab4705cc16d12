// What kernels print. As on a GPU, it appears only when the host waits for them.
#pragma once

#include "model/running.hpp"

namespace primer::emulator {

void keepDeviceOutput(const Running& thread, const char* text);
void flushDeviceOutput();

// The launch whose output has waited longest; null if none is waiting.
Site launchWithUnshownOutput();

}  // namespace primer::emulator
