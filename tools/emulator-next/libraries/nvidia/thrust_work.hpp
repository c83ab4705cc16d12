// Thrust's algorithms run on the calling thread, but count as work on the device.
#pragma once

#include "model/operation.hpp"

namespace primer::emulator {

// The algorithm that this CPU thread is running on the device's behalf; null if there is none.
inline thread_local const Operation* runningAlgorithm = nullptr;

}  // namespace primer::emulator
