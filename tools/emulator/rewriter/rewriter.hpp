// Turns preprocessed CUDA C++ into plain C++ with every token on its original line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rewriter/tokens.hpp"

namespace primer::emulator {

struct Rewritten {
    std::string source;
    bool usesVolatile = false;  // in device code, where it means that threads wait for each other
    std::vector<std::string> userFiles;
};

// Throws SourceError. `inlineDeviceFunctions` is for g++, which does not instrument a struct that
// is passed to or returned from a real call.
Rewritten rewrite(std::string_view preprocessed, bool inlineDeviceFunctions = false);

}  // namespace primer::emulator
