#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "primer/variant.hpp"

namespace image_filter {

// One 8-bit channel. On the device each row starts `pitch` bytes after the last, and that is a
// multiple of 16, so that wide loads are aligned at any width.
struct Plane {
    int width;
    int height;
    size_t pitch;
};

inline Plane planeOf(int width, int height) {
    return {width, height, (static_cast<size_t>(width) + 15) / 16 * 16};
}

// All arrays are on the device, as cudaMalloc returned them.
using GreyLaunch = void(const uint8_t* rgb, uint8_t* grey, size_t pixels);
using StencilLaunch = void(const uint8_t* in, uint8_t* out, Plane plane);

std::vector<primer::Variant<GreyLaunch>> greyVariants();
std::vector<primer::Variant<StencilLaunch>> blurVariants();
std::vector<primer::Variant<StencilLaunch>> sobelVariants();

void launchPackedBlur(const uint8_t* in, uint8_t* out, Plane plane);  // it has a file of its own

// The references. Their planes are on the host, with no gap between rows.

// The eye's weights 0.299, 0.587 and 0.114, in 256ths.
inline std::vector<uint8_t> greyReference(const std::vector<uint8_t>& rgb) {
    std::vector<uint8_t> grey(rgb.size() / 3);
    for (size_t i = 0; i < grey.size(); ++i) {
        grey[i] = static_cast<uint8_t>(
            (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) / 256);
    }
    return grey;
}

// Calls `filter` for each pixel with a function that gives its neighbours, the border repeated.
template <typename Filter>
std::vector<uint8_t> mapNeighbourhoods(const std::vector<uint8_t>& in, int width, int height,
                                       Filter filter) {
    std::vector<uint8_t> out(in.size());
    for (int y = 0; y < height; ++y) {
        const uint8_t* rows[5];
        for (int dy = -2; dy <= 2; ++dy) {
            rows[dy + 2] =
                in.data() + static_cast<size_t>(std::min(std::max(y + dy, 0), height - 1)) * width;
        }
        for (int x = 0; x < width; ++x) {
            const int columns[5] = {std::max(x - 2, 0), std::max(x - 1, 0), x,
                                    std::min(x + 1, width - 1), std::min(x + 2, width - 1)};
            const auto at = [&](int dx, int dy) -> int { return rows[dy + 2][columns[dx + 2]]; };
            out[static_cast<size_t>(y) * width + x] = static_cast<uint8_t>(filter(at));
        }
    }
    return out;
}

inline std::vector<uint8_t> blurReference(const std::vector<uint8_t>& in, int width, int height) {
    return mapNeighbourhoods(in, width, height, [](auto at) {
        const auto row = [&](int dy) {
            return at(-2, dy) + 4 * at(-1, dy) + 6 * at(0, dy) + 4 * at(1, dy) + at(2, dy);
        };
        return (row(-2) + 4 * row(-1) + 6 * row(0) + 4 * row(1) + row(2) + 128) / 256;
    });
}

// The length of the gradient, rounded, and no more than 255.
inline std::vector<uint8_t> sobelReference(const std::vector<uint8_t>& in, int width, int height) {
    return mapNeighbourhoods(in, width, height, [](auto at) {
        const int across =
            at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
        const int down =
            at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
        return std::min(255L, std::lround(std::sqrt(across * across + down * down)));
    });
}

}  // namespace image_filter
