// The stages that compile a .cu file: clang reads it once for each side, and the host's object gets
// the PTX. Each stage throws a BuildError if it refuses the program.
#pragma once

#include "driver/clang.hpp"

namespace primer::emulator {

void compileCuda(const Clang& clang, const std::string& source, const std::string& object);

struct DeviceCode {
    std::string ptx;
    std::string standIns;           // with -G, the IR of the native code that gdb sees
    std::string recipeForPlainPtx;  // with --check or --profile; see timing/plain_run.hpp
};

// From clang's IR to the PTX that the engine runs.
DeviceCode compileDevice(const Clang& clang, const std::string& code, const std::string& layouts);

// Refuses what nvcc's assembler or device linker would, and what the engine could not run. If the
// code is `relocatable`, other files may define what it lacks. Then the result is assembly for the
// host's object, with which the host's linker looks for those.
std::string checkPtx(const std::string& text, bool relocatable);

}  // namespace primer::emulator
