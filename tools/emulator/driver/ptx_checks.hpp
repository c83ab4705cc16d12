// Refuses what nvcc's assembler or device linker would, and what the engine could not run.
#pragma once

#include <string>

namespace primer::emulator {

// Throws a BuildError. If the code is `relocatable`, other files may define what it lacks. Then
// the result is assembly for the host's object, with which the host's linker looks for those.
std::string checkPtx(const std::string& text, bool relocatable);

}  // namespace primer::emulator
