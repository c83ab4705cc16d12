#include "image.hpp"

#include <array>
#include <string>

#include "app/errors.hpp"

namespace image_filter {

void requireAllowedSize(uint64_t width, uint64_t height) {
    if (width <= kMaxSide && height <= kMaxSide && width * height <= kMaxPixels) return;
    throw primer::app::UsageError("the image is " + std::to_string(width) + " x " +
                                  std::to_string(height) + ", and the limit is " +
                                  std::to_string(kMaxPixels) + " pixels, with " +
                                  std::to_string(kMaxSide) + " on a side");
}

Pixels interleave(const std::vector<const Pixels*>& channels) {
    const size_t count = channels.size();
    Pixels all(channels.front()->size() * count);
    for (size_t c = 0; c < count; ++c) {
        const Pixels& channel = *channels[c];
        for (size_t i = 0; i < channel.size(); ++i) all[i * count + c] = channel[i];
    }
    return all;
}

Pixels rgbOf(const Image& image) {
    const std::vector<Pixels>& colours = image.colours;
    return interleave({&colours.front(), &colours[colours.size() / 2], &colours.back()});
}

Image generatePicture(int width, int height) {
    Image image{width, height, std::vector<Pixels>(3, Pixels(static_cast<size_t>(width) * height))};
    size_t i = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x, ++i) {
            const double across = static_cast<double>(x) / width;
            const double down = static_cast<double>(y) / height;
            const double dx = (across - 0.5) * width / height;
            const double fromSun = dx * dx + (down - 0.4) * (down - 0.4);
            std::array<double, 3> colour{40 + 280 * down * down, 90 + 60 * down, 210 - 140 * down};
            if (down > 0.7) {
                // A chequered floor, whose squares shrink towards the horizon.
                const double distance = 1 / (down - 0.66);
                const bool light = (static_cast<int64_t>(dx * distance * 2 + 1e9) +
                                    static_cast<int64_t>(distance * 1.5)) %
                                       2 ==
                                   0;
                colour = light ? std::array<double, 3>{235, 235, 225}
                               : std::array<double, 3>{20, 90, 60};
            } else if (fromSun < 0.06) {
                const bool ring = static_cast<int>(fromSun * fromSun * 6000) % 2 == 0;
                colour = {250, ring ? 210.0 : 60.0, 40};
            }
            for (size_t c = 0; c < colour.size(); ++c)
                image.colours[c][i] = static_cast<uint8_t>(colour[c]);
        }
    }
    return image;
}

}  // namespace image_filter
