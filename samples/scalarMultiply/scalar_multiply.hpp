#pragma once

#include <cstddef>
#include <vector>

#include "primer/variant.hpp"

namespace scalar_multiply {

// One round trip: copy a value in, multiply it there, copy it out.
float multiplyOnGpu(float value, float factor);

// out[i] = in[i] * factor. Both arrays are on the device, as cudaMalloc returned them.
using Launch = void(const float* in, float factor, float* out, size_t size);

std::vector<primer::Variant<Launch>> variants();

inline std::vector<float> reference(std::vector<float> values, float factor) {
    for (float& value : values) value *= factor;
    return values;
}

}  // namespace scalar_multiply
