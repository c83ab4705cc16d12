// Reading cuda_runtime.h and <cmath> takes most of a small file's time, on each side. So what clang
// makes of them is kept in the emulator's folder, once for each set of flags.
#pragma once

#include <filesystem>

#include "driver/words.hpp"

namespace primer::emulator {

// The header for clang's `command`, which it makes if need be. Empty if that cannot be done, as in
// a folder that is read-only.
std::filesystem::path precompiledHeaderFor(const Words& command);

// Whether clang refused the header, because one of its sources has changed.
bool isAboutPrecompiledHeader(const std::string& errors);

// Makes `command` read cuda_runtime.h first, from `precompiled` unless that is empty.
Words withRuntimeHeader(Words command, const std::filesystem::path& precompiled = {});

}  // namespace primer::emulator
