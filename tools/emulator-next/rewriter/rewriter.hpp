// Turns preprocessed CUDA C++ into plain C++ with every token on its original line.
#pragma once

#include <string>
#include <string_view>

#include "rewriter/tokens.hpp"

namespace primer::emulator {

struct Rewritten {
    std::string source;
    bool usesVolatile = false;  // in device code, where it means that threads wait for each other
    bool usesActiveMask = false;
};

struct RewriteOptions {
    // Adds the calls that emulator/checks.h declares.
    bool check = false;
    // For g++, which does not instrument a struct that is passed to or returned from a real call.
    bool inlineDeviceFunctions = false;
    // For clang, which does not check the alignment of a struct that is copied.
    bool watchVectorCasts = false;
    // As with -rdc, other files may use this one's device variables.
    bool isRelocatable = false;
};

// Throws SourceError.
Rewritten rewrite(std::string_view preprocessed, RewriteOptions options = {});

}  // namespace primer::emulator
