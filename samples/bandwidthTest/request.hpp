// Turns the flags of NVIDIA's bandwidthTest into a list of copies to time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "copies.hpp"

namespace bandwidth_test {

constexpr size_t kQuickBytes = 32'000'000;
constexpr size_t kMaxRangeSizes = 10'000;

struct Request {
    std::vector<Direction> directions;
    std::vector<size_t> sizes;  // rising
    HostMemory memory = HostMemory::Pinned;
    Clock clock = Clock::Gpu;
};

// Scripts write these flags with one dash or two, in any letter case. CLI11 takes one spelling.
std::vector<std::string> normaliseFlags(std::vector<std::string> arguments);

// start, end and increment are 0 unless given. Throws UsageError if they do not suit the mode.
std::vector<size_t> sizesFor(const std::string& mode, size_t start, size_t end, size_t increment);

const char* nameOf(Direction direction);  // "Host to Device"

// "H2D-Pinned" and so on.
std::string tagOf(Direction direction, HostMemory memory);

}  // namespace bandwidth_test
