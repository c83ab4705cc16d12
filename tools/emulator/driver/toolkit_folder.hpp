// The emulator's folder, as other build tools are told of it.
#pragma once

#include <filesystem>

namespace primer::emulator {

// Makefiles write $(CUDA_PATH)/bin/nvcc with no quotes, and CMake splits a linker's folders at
// spaces. So a path with spaces gets a link that has none. The link's name is the same each time,
// because a build folder remembers it.
std::filesystem::path toolkitFolder();

}  // namespace primer::emulator
