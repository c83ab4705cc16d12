#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "primer/variant.hpp"

namespace vector_add {

constexpr unsigned kDefaultThreads = 1024;

// sum[i] = a[i] + b[i]. The arrays are on the device, as cudaMalloc returned them.
using Launch = void(const float* a, const float* b, float* sum, size_t size, unsigned threads);

std::vector<primer::Variant<Launch>> variants();

struct StepSeconds {
    double copyIn = 0;
    double kernel = 0;
    double copyOut = 0;
};

// The whole job, from host arrays to a host array, with each step timed.
StepSeconds addOnGpu(Launch* launch, unsigned threads, const std::vector<float>& a,
                     const std::vector<float>& b, std::vector<float>& sum);

// This is also the loop that the GPU is compared with. Plain pointers let the compiler vectorise
// it.
inline void reference(const std::vector<float>& a, const std::vector<float>& b,
                      std::vector<float>& sum) {
    std::transform(a.data(), a.data() + sum.size(), b.data(), sum.data(), std::plus<float>());
}

}  // namespace vector_add
