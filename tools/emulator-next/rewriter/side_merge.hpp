// nvcc compiles a file twice, and defines __CUDA_ARCH__ only for the device. The emulator compiles
// it once, so this makes one text of the two, with every token on its original line.
//
// Device code takes the device's text, and host code the host's. A function that both sides call
// gets both bodies. A constant or a type name that differs is declared twice, under two names.
#pragma once

#include <string>
#include <string_view>

#include "rewriter/side_text.hpp"

namespace primer::emulator {

struct MergedSides {
    std::string source;
    bool hasFunctionWithTwoBodies = false;
};

// Both texts are preprocessed, and include the same libraries. A library keeps the host's text.
// Throws SourceError for a difference that one text cannot hold.
MergedSides mergeSides(std::string_view forHost, std::string forDevice, const FileNames& ownFiles);

}  // namespace primer::emulator
