// An image on the host, with each channel kept apart.
#pragma once

#include <cstdint>
#include <vector>

namespace image_filter {

using Pixels = std::vector<uint8_t>;

constexpr uint64_t kMaxPixels = uint64_t{1} << 28;  // 16384 x 16384
constexpr uint64_t kMaxSide = 1 << 24;

struct Image {
    int width = 0;
    int height = 0;
    std::vector<Pixels> colours;  // one channel, or red, green and blue
    Pixels alpha{};               // empty if it has none
};

// Throws UsageError past the limits above.
void requireAllowedSize(uint64_t width, uint64_t height);

// Pixel by pixel, as files hold them.
Pixels interleave(const std::vector<const Pixels*>& channels);
Pixels rgbOf(const Image& image);

// A picture with flat areas, sharp edges and fine detail, to show what each filter does.
Image generatePicture(int width, int height);

}  // namespace image_filter
