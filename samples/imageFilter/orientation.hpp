// A camera stores the pixels as its sensor saw them. An EXIF tag says which way up they belong.
#pragma once

#include <optional>
#include <string_view>

#include "image.hpp"

namespace image_filter {

// The tag of a JPEG or PNG file, from 1 to 8. A file with no tag gives 1, which means upright.
// Empty if the file has EXIF data, but this build has no libexif to read it with.
std::optional<int> orientationOf(std::string_view content);

void turnUpright(Image& image, int orientation);

}  // namespace image_filter
