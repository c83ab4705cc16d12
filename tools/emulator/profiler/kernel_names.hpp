// Tells kernels apart: the instances of a template, and a library's from the program's own.
#pragma once

#include <string>

#include "model/kernel.hpp"

namespace primer::emulator {

// "scale<float, 4>"
std::string instanceNameOf(const Kernel& kernel);

// "tools::scale<float, 4>(float*, int)", for kernels whose instance names are the same.
std::string signatureOf(const Kernel& kernel);

// Whether it is defined in a library's header, as Thrust's and CUB's are. Its name does not matter.
bool isLibraryKernel(const Kernel& kernel);

}  // namespace primer::emulator
