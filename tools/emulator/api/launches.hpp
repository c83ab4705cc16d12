// Finds out which kernel a function pointer means.
#pragma once

#include "emulator/launch.h"

namespace primer::emulator {

// Throws a Refusal for a null pointer.
const Kernel& kernelAt(const void* function);

}  // namespace primer::emulator
