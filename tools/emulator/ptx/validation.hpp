// Finds what the engine could not run, so that cpu-nvcc can refuse it when the program is built.
#pragma once

#include <vector>

#include "ptx/module.hpp"

namespace primer::emulator::ptx {

// Unknown forms and special registers, wrong operands, and instructions that are too new.
std::vector<Error> invalidStatements(const Module& module);

// The symbols that the module uses, and that neither it nor the engine defines. Each has the
// location of its first use.
std::map<std::string, unsigned> undefinedSymbols(const Module& module);

}  // namespace primer::emulator::ptx
