// kernel<<<grid, block>>>(arguments)  becomes  (Launch(grid, block), kernel(arguments)).
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

bool startsLaunch(const Tokens& tokens, size_t at);

// Returns where the ( of the arguments is.
size_t rewriteLaunch(Tokens& tokens, size_t at);

}  // namespace primer::emulator
