// The program's kernels. Each is decoded, with all that it calls, when it is first needed.
#pragma once

#include "engine/modules.hpp"
#include "model/kernel.hpp"

namespace primer::emulator {

// `stub` is the function that host code gets when it names the kernel.
void addKernel(EmbeddedModule& module, const char* name, const void* stub);

// Null if the function is no kernel's stub.
const Kernel* findKernel(const void* stub);

}  // namespace primer::emulator
