// Turns a kernel's definition into a host function that hands its body to the emulator.
#pragma once

#include "rewriter/declarations.hpp"

namespace primer::emulator {

// The type that each rewritten kernel declares, and that identifies it.
inline const std::string kKernelTag = "primer_kernel_tag";

// emulator/launch.h shows the result.
void wrapKernel(Tokens& tokens, const Declaration& kernel, bool check);

}  // namespace primer::emulator
