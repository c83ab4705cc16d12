// How host code is compiled so that the emulator sees its loads and stores.
#pragma once

#include <string>

#include "driver/host_compiler.hpp"
#include "driver/words.hpp"

namespace primer::emulator {

Words instrumentationFlagsForClang();
Words instrumentationFlags(const HostCompiler& compiler);

// The command that points an object's calls of C library functions at versions that are watched.
Words redirectLibraryCalls(const std::string& object);

}  // namespace primer::emulator
