// Checks a launch against the device's limits, and puts it in its stream. All throw a Refusal.
#pragma once

#include <vector>

#include "api/call.hpp"
#include "emulator/launch.h"

namespace primer::emulator {

struct KernelFunction {
    const Kernel* identity = nullptr;
    std::vector<Argument> parameters;  // their addresses mean nothing
};

KernelFunction kernelAt(const void* function);

Grid checkedGrid(Call& call, const Launch& launch, const Kernel& kernel,
                 const KernelArguments& arguments);

// `values` holds the address of each argument, as for cudaLaunchKernel.
Grid checkedGrid(Call& call, const Launch& launch, const void* function, void** values);

void submitGrid(Call& call, const Grid& grid, cudaStream_t handle);

}  // namespace primer::emulator
