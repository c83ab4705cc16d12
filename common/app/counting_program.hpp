// Kernels that count are many times slower, so each ladder has a second program for --counts. It is
// the same main.cpp, linked with kernels that cpu-nvcc --profile has compiled.
#pragma once

#include <string>
#include <vector>

namespace primer::app {

// Replaces this process with that program. In a build folder, it first builds the program if it is
// missing or older than this one. Throws if it cannot.
[[noreturn]] void becomeCountingProgram(const std::string& name,
                                        const std::vector<std::string>& arguments);

}  // namespace primer::app
