// What the filters that look at a pixel's neighbours share.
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

// The block's own pixels and a halo of kRadius around them. There are more of those than threads,
// so some threads load two.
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

// A 2D grid of 2D blocks, with a thread for each pixel.
template <StencilLaunch* kKernel>
void launchForEachPixel(const uint8_t* in, uint8_t* out, Plane plane) {
    if (plane.width == 0 || plane.height == 0) return;  // there is no border to repeat
    const dim3 blocks = primer::gridFor(plane.width, plane.height, kTileWidth, kTileHeight);
    kKernel<<<blocks, dim3(kTileWidth, kTileHeight)>>>(in, out, plane);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace image_filter
