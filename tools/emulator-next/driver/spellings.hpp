// Four things that nvcc lets a program spell in a way that clang refuses.
#pragma once

#include <string>

namespace primer::emulator {

// Changes `<< <`, one % before a register's name in asm, `#pragma unroll` with no loop, and
// `__shared__ alignas`. No line moves.
std::string withSpellingsForClang(const std::string& source);

}  // namespace primer::emulator
