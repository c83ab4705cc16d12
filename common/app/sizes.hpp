// Reads sizes as people type them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/cli.hpp"

namespace primer::app {

constexpr uint64_t kMaxSize = INT64_MAX;

// Takes 1000000, 1e6, 64M, 1.5Gi or 256MiB. Throws UsageError for anything else, and for a
// value that is not whole or not between `least` and `most`.
uint64_t parseSize(const std::string& text, uint64_t least = 1, uint64_t most = kMaxSize);

// Takes up to `maxDimensions` sizes joined by x, such as 8x8. `flag` starts any message.
std::vector<uint64_t> parseDimensions(const std::string& flag, const std::string& text,
                                      size_t maxDimensions);

// Adds --size, which takes `count` dimensions or one size for them all. Without it, `sides` is
// empty.
CLI::Option* addSidesOption(CLI::App& cli, std::vector<uint64_t>& sides, size_t count,
                            const std::string& help);

// parseSize for CLI::Option::transform. CLI11's own conversion reads -1 as 2^64 - 1, 010 as 8.
CLI::Validator wholeNumber(uint64_t least = 1, uint64_t most = kMaxSize);

}  // namespace primer::app
