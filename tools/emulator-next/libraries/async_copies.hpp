// For inline PTX, which has its own origin.
#pragma once

#include "emulator/async_copies.h"
#include "libraries/device_access.hpp"

namespace primer::emulator {

void copyAsync(void* to, const void* from, size_t bytes, size_t sourceBytes, const Origin& origin);

}  // namespace primer::emulator
