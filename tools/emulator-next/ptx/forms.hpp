// Matches an instruction's name with a row of instructions.def.
#pragma once

#include "ptx/program.hpp"

namespace primer::emulator::ptx {

// From its name, sets its row, words and types. Both functions throw Unsupported.
void identify(Instruction& instruction);
void requireOperands(const Instruction& instruction);

}  // namespace primer::emulator::ptx
