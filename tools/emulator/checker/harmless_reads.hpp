// Instructions that rightly read what has no value. Each answer is worked out once.
#pragma once

#include "model/kernel.hpp"

namespace primer::emulator {

// In a tile that is only partly full, CUB and Thrust move and shuffle every item, and then drop
// those past the end.
bool isInCub(Site site);

// Whether the load is one of several that only move a struct, and so may be moving its padding.
bool isPartOfStructCopy(Site load, const Kernel& kernel);

}  // namespace primer::emulator
