// Turns an asm statement into a call of the emulator's interpreter: see emulator/inline_ptx.h.
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// In a __host__ __device__ function, a statement that does not look like PTX may be for the CPU,
// and stays as it is.
void rewriteAsm(Tokens& tokens, size_t keyword, bool mayBeForHost);

}  // namespace primer::emulator
