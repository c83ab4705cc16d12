// Variant 4 of the blur: each load fetches four pixels, and each addition works on two.
#include "packed_pixels.cuh"

namespace image_filter {
namespace {

constexpr int kStrip = 12;  // a thread takes this many rows of 8 pixels

__global__ void blurPacked(const uint8_t* __restrict__ in, uint8_t* __restrict__ out, Plane plane) {
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    const int top = primer::blockRow() * kStrip;
    if (x >= plane.width || top >= plane.height) return;

    WordSource sources[4];  // the thread's two words, and one more on each side
    for (int w = 0; w < 4; ++w) sources[w] = WordSource(x + 4 * (w - 1), plane.width);

    Pairs sums[2][kStrip + 4];
#pragma unroll
    for (int i = 0; i < kStrip + 4; ++i) {
        const uint8_t* row = in + clampTo(top + i - 2, plane.height) * plane.pitch;
        unsigned words[4];
        for (int w = 0; w < 4; ++w) words[w] = sources[w].load(row);
        sums[0][i] = blurAcross(words[0], words[1], words[2]);
        sums[1][i] = blurAcross(words[1], words[2], words[3]);
    }
#pragma unroll
    for (int i = 0; i < kStrip; ++i) {
        if (top + i >= plane.height) return;
        // The last word may reach past the width, into the row's padding.
        *reinterpret_cast<uint2*>(out + (top + i) * plane.pitch + x) =
            make_uint2(blurDown(&sums[0][i]), blurDown(&sums[1][i]));
    }
}

}  // namespace

void launchPackedBlur(const uint8_t* in, uint8_t* out, Plane plane) {
    constexpr int kThreads = 128;
    const dim3 blocks = primer::gridFor(plane.width, plane.height, 8 * kThreads, kStrip);
    blurPacked<<<blocks, kThreads>>>(in, out, plane);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace image_filter
