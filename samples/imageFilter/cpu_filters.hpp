// The filters as one would write them for a CPU, so that its time is a fair one to compare with.
// The references in filters.hpp are written to be obviously right, and are much slower.
#pragma once

#include "image.hpp"

namespace image_filter {

// The output must have its size already.
void greyOnCpu(const Pixels& rgb, Pixels& grey);
void blurOnCpu(const Pixels& in, Pixels& out, int width, int height);
void sobelOnCpu(const Pixels& in, Pixels& out, int width, int height);

}  // namespace image_filter
