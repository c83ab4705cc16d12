// Preprocesses a CUDA file: once, or for each side if the program mentions __CUDA_ARCH__.
#pragma once

#include <string>

#include "driver/toolchain.hpp"
#include "rewriter/side_merge.hpp"

namespace primer::emulator {

// The command that preprocesses for the host, without the file's name or its output.
Words cudaPreprocessor(const Toolchain& tools);

// Also writes the dependencies of `object`, if they are asked for.
MergedSides preprocessCuda(const Toolchain& tools, const std::string& source,
                           const std::string& object);

}  // namespace primer::emulator
