// Works out where a kernel's access outside all of CUDA's memory came from.
#pragma once

#include "checker/faults.hpp"

namespace primer::emulator {

// The pointer is the host's, or the index is wild.
void reportStrayAccess(const Access& access, const faults::Where& where);

}  // namespace primer::emulator
