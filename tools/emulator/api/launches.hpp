// Checks a launch against the device's limits, and puts it in its stream. All throw a Refusal.
#pragma once

#include "api/call.hpp"

namespace primer::emulator {

// `function` is what host code gets when it names a kernel.
const Kernel& kernelAt(const void* function);

// `values` holds the address of each argument, as for cudaLaunchKernel.
Grid checkedGrid(Call& call, const Launch& launch, const void* function, void** values);

void submitGrid(Call& call, const Grid& grid, cudaStream_t handle);

}  // namespace primer::emulator
