// Converts a gradebook that is not in UTF-8, and converts it back.
#pragma once

#include <string>

namespace primer::lab {

// The names are iconv's. Throws UsageError if one is unknown, or the bytes do not fit it.
std::string converted(std::string bytes, const std::string& from, const std::string& to);

}  // namespace primer::lab
