// Borrows a CUDA Toolkit's Thrust, on a system that has none of its own.
#pragma once

#include <string>

#include "driver/included_files.hpp"

namespace primer::emulator {

// PRIMER_THRUST_DIR, else a toolkit's include/cccl. Empty if none is found, or none is needed.
std::string findThrustFolder();

// The flags that make the compiler look there, after every other folder.
Words thrustFlags();

// The folder also holds CUB and libcu++, which are there for Thrust alone. Throws SourceError.
void refuseNeighboursOfThrust(const IncludedFiles& files);

}  // namespace primer::emulator
