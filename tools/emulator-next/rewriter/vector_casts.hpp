// Has each cast to float4* or its kin tell the checker its address: see emulator/checks.h.
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// Does nothing unless `name` is the type in such a cast.
void watchVectorCast(Tokens& tokens, size_t name);

}  // namespace primer::emulator
