// Each host thread's last error.
#pragma once

#include <optional>

#include "model/failure.hpp"

namespace primer::emulator {

// Every API call returns through this, which is how cudaGetLastError learns of it.
cudaError_t finishCall(const std::optional<Failure>& failure);

}  // namespace primer::emulator
