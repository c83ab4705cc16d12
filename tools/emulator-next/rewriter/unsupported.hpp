// The parts of CUDA that the emulator lacks, recognised by name so that the error can say so.
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// Throws SourceError if the token at `at` belongs to one of them.
void refuseUnsupported(const Tokens& tokens, size_t at, bool inDeviceOnlyCode);

}  // namespace primer::emulator
