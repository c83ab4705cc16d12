// Reads the arguments that describe a 2D or 3D piece of memory. These throw a Refusal.
#pragma once

#include "model/operation.hpp"

namespace primer::emulator {

Copy checkedRows(const Copy& copy);
Rows cornerOf(const cudaPitchedPtr& array, cudaPos corner, const Box& box);
Copy copyDescribedBy(const cudaMemcpy3DParms* parameters);

}  // namespace primer::emulator
