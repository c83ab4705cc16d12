// Reads PGM and PPM files. stb's reader for them does not scale the samples, and has no text form.
#pragma once

#include <string_view>

#include "image.hpp"

namespace image_filter {

bool isNetpbm(std::string_view content);

// Scales samples of any depth to 8 bits. Throws UsageError for a damaged file.
Image decodeNetpbm(std::string_view content);

}  // namespace image_filter
