// A block's shared memory is one window. Each variable has the same offset in every block's.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace primer::emulator {

// Every `extern __shared__` array is one region, resized for each launch.
void resizeDynamicSharedMemory(size_t bytes);

// The blocks of a cooperative launch take turns in the main window.
using SharedContents = std::vector<std::pair<char*, std::string>>;
SharedContents saveSharedMemory();
void restoreSharedMemory(const SharedContents& contents);

}  // namespace primer::emulator
