// Tells each printf in device code where it stands, so that the lanes of a warp print in the order
// of the source, as they do on a GPU.
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// `call` is the name printf, and `body` the opening brace of its function.
void addPrintPlace(Tokens& tokens, size_t call, size_t body);

}  // namespace primer::emulator
