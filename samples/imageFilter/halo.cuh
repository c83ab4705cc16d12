// Code that the stencil filters share.
#pragma once

#include "filters.hpp"
#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace image_filter {

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 16;

// Past an edge, the border pixel repeats.
inline __device__ int clampTo(int index, int size) {
    return min(max(index, 0), size - 1);
}

inline __device__ uint8_t pixelAt(const uint8_t* in, Plane plane, int x, int y) {
    return in[clampTo(y, plane.height) * plane.pitch + clampTo(x, plane.width)];
}

// The blur's weights, applied to five values in a line.
inline __device__ unsigned weigh(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e) {
    return a + 4 * (b + d) + 6 * c + e;
}

// Loads the block's own pixels, and a halo that is kRadius wide around them. There are more pixels
// than threads, so some threads load two. A second call needs a barrier before it.
template <int kRadius>
__device__ void loadWithHalo(const uint8_t* in, Plane plane, int left, int top,
                             int (&tile)[kTileHeight + 2 * kRadius][kTileWidth + 2 * kRadius]) {
    constexpr int kWidth = kTileWidth + 2 * kRadius;
    constexpr int kPixels = kWidth * (kTileHeight + 2 * kRadius);
    for (int i = threadIdx.y * kTileWidth + threadIdx.x; i < kPixels;
         i += kTileWidth * kTileHeight) {
        tile[i / kWidth][i % kWidth] =
            pixelAt(in, plane, left + i % kWidth - kRadius, top + i / kWidth - kRadius);
    }
    __syncthreads();
}

}  // namespace image_filter
