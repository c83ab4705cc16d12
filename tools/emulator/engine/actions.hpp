// The last column of ptx/instructions.def.
#pragma once

#include "ptx/program.hpp"

namespace primer::emulator {

ptx::Action actionFor(const ptx::Form& form, const ptx::Opcode& opcode);

// The same for a row of ptx/arithmetic.def or ptx/tensor_cores.def, which are compiled apart.
ptx::Action arithmeticAction(ptrdiff_t row, const ptx::Opcode& opcode);

}  // namespace primer::emulator
