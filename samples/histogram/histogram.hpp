#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "primer/variant.hpp"

namespace histogram {

constexpr unsigned kBins = 256;
using Count = unsigned long long;  // atomicAdd's 64-bit type

// counts[v] = how many of the bytes are v. Both arrays are on the device, as cudaMalloc returned
// them.
using Launch = void(const uint8_t* bytes, size_t size, Count* counts);

std::vector<primer::Variant<Launch>> variants();

inline std::vector<Count> reference(const uint8_t* bytes, size_t size) {
    std::vector<Count> counts(kBins);
    for (size_t i = 0; i < size; ++i) ++counts[bytes[i]];
    return counts;
}

}  // namespace histogram
