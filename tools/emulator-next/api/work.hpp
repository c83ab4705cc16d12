// Carries out an operation.
#pragma once

#include <memory>

#include "model/operation.hpp"

namespace primer::emulator {

// Call it with the machine's lock held. That is let go while a callback runs.
void runWork(const std::shared_ptr<Operation>& operation, bool hostWillWait);

}  // namespace primer::emulator
