// Finds the project's files from the running program, so that any prefix works.
// The build folder has the same layout as an installation.
#pragma once

#include <filesystem>

namespace primer::support {

inline std::filesystem::path prefix() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path emulatorFolder() {
    return prefix() / "lib/cuda-primer/emulator";
}

}  // namespace primer::support
