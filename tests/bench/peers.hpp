// NVIDIA's libraries, behind plain functions. A peer that this toolkit lacks is empty.
#pragma once

#include <cstddef>
#include <functional>

namespace bench {

// Queues the work on the default stream. Set-up has been done before it is returned.
using Launch = std::function<void()>;

Launch cubAdd(const float* a, const float* b, float* sum, size_t size);
Launch cubScale(const float* in, float factor, float* out, size_t size);

}  // namespace bench
