// Names that tell the instances of a kernel's template apart.
#pragma once

#include <string>

#include "emulator/launch.h"

namespace primer::emulator {

// "scale<float, 4>"
std::string instanceNameOf(const Kernel& kernel);

// "tools::scale<float, 4>(float*, int)", for kernels whose instance names are the same.
std::string signatureOf(const Kernel& kernel);

}  // namespace primer::emulator
