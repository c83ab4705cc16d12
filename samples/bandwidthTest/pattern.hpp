// A byte pattern that the GPU writes and checks, so that verifying a gigabyte takes no time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "primer/compare.hpp"

namespace bandwidth_test {

// The pattern never holds this value, so a byte that a copy skipped is always found.
constexpr uint8_t kPoison = 0xff;

void writePattern(uint8_t* onDevice, size_t bytes);
primer::Verdict checkPattern(const uint8_t* onDevice, size_t bytes);

}  // namespace bandwidth_test
