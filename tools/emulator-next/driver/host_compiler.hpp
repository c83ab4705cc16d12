// The C++ compiler that does the real work, and what it can do.
#pragma once

#include <string>

namespace primer::emulator {

struct HostCompiler {
    std::string program;
    bool isClang = false;
    bool seesVolatile = false;  // its instrumentation tells volatile accesses from others
    bool needsFilesystemLibrary = false;
};

// `requested` is the value of -ccbin, and may be empty. Throws if the compiler does not run.
HostCompiler findHostCompiler(const std::string& requested);

}  // namespace primer::emulator
