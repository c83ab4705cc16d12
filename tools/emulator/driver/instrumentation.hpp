// How host code is compiled so that the emulator sees its loads and stores.
#pragma once

#include "driver/text.hpp"

namespace primer::emulator {

// For clang, `gccVersion` is 0.
Words instrumentationFlags(int gccVersion);

// The command that points an object's calls of C library functions at versions that are watched.
Words redirectLibraryCalls(const std::string& object);

}  // namespace primer::emulator
