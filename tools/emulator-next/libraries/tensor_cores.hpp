// The warp-wide instructions that inline PTX needs.
#pragma once

#include <cstdint>

#include "emulator/tensor_cores.h"
#include "libraries/device_access.hpp"

namespace primer::emulator {

struct Product {
    Fragment d, a, b, c;
    bool saturates;
};

void multiply(const Product& own, const Origin& origin);

// ldmatrix: lanes 8 i to 8 i + 7 give the rows of matrix i, which goes to register i.
void loadMatrices(uint32_t* registers, unsigned count, const void* row, bool transposes,
                  const Origin& origin);

}  // namespace primer::emulator
