// A block's shared memory is one window. Each variable has the same offset in every block's.
#pragma once

#include <cstddef>

namespace primer::emulator {

// Every `extern __shared__` array is one region, resized for each launch.
void resizeDynamicSharedMemory(size_t bytes);

}  // namespace primer::emulator
