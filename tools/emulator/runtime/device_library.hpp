// printf, assert and malloc in device code.
#pragma once

namespace primer::emulator {

// As on a GPU, what kernels print appears only when the host waits for them.
void flushDeviceOutput();

}  // namespace primer::emulator
