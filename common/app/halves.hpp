// Converts whole arrays between float and half, on the host.
#pragma once

#include <cuda_fp16.h>

#include <algorithm>
#include <vector>

namespace primer::app {

inline std::vector<half> toHalves(const std::vector<float>& values) {
    std::vector<half> halves(values.size());
    std::transform(values.begin(), values.end(), halves.begin(), __float2half);
    return halves;
}

inline std::vector<float> toFloats(const std::vector<half>& halves) {
    std::vector<float> values(halves.size());
    std::transform(halves.begin(), halves.end(), values.begin(), __half2float);
    return values;
}

}  // namespace primer::app
