#pragma once

#include <cuda_runtime.h>

#include <functional>

namespace streams {

// Records the work that `enqueue` puts in `stream`, without running it. Each call of the result
// then queues all of that work at once.
std::function<void()> recordGraph(cudaStream_t stream, const std::function<void()>& enqueue);

}  // namespace streams
