// float sum; ... sum += x;  becomes  float sum; declaredUnset(sum); ... firstUse(sum) += x;
//
// Only a variable whose first mention already needs its value is watched. Whether it is still unset
// there is tested when the program runs.
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// Does nothing unless a declaration of local variables starts at `first`.
void watchUnsetLocals(Tokens& tokens, size_t first);

}  // namespace primer::emulator
