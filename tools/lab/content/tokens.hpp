// Splits C++ into its words, literals and single signs, and drops comments and spacing.
#pragma once

#include <string_view>
#include <vector>

namespace primer::lab {

// Each is a view into `source`.
std::vector<std::string_view> tokensOf(std::string_view source);

}  // namespace primer::lab
