// The C++ compiler that compiles .cpp files, and links.
#pragma once

#include <string>

#include "driver/words.hpp"

namespace primer::emulator {

struct HostCompiler {
    std::string program;
    bool isClang = false;
    int gccVersion = 0;
};

// `requested` is the value of -ccbin, and may be empty. Throws if the compiler does not run.
HostCompiler findHostCompiler(const std::string& requested);

// Makes clang use this compiler's C++ library, and not the newest one that it can see.
Words flagsForSameLibraries(const HostCompiler& compiler);

}  // namespace primer::emulator
