#include "halo.cuh"

namespace image_filter {

// Constant memory is fastest when, as here, all the threads of a warp read the same element.
__constant__ int weights[5] = {1, 4, 6, 4, 1};

// Variant 1: each thread loads 25 pixels from global memory. The weights add up to 16 in each
// direction, so to 256 in all. `firstRow` is 0, unless the image takes several launches.
__global__ void blurNaive(const uint8_t* in, uint8_t* out, Plane plane, int firstRow) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = firstRow + blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= plane.width || y >= plane.height) return;

    int sum = 128;  // rounds to nearest
    for (int i = 0; i < 5; ++i) {
        for (int j = 0; j < 5; ++j)
            sum += weights[i] * weights[j] * pixelAt(in, plane, x + j - 2, y + i - 2);
    }
    out[y * plane.pitch + x] = sum >> 8;
}

// Variant 2: the block loads each pixel that it needs only once, into shared memory.
__global__ void blurTiled(const uint8_t* in, uint8_t* out, Plane plane, int firstRow) {
    __shared__ int tile[kTileHeight + 4][kTileWidth + 4];
    const int left = blockIdx.x * kTileWidth;
    const int top = firstRow + blockIdx.y * kTileHeight;
    loadWithHalo<2>(in, plane, left, top, tile);

    const int x = threadIdx.x;
    const int y = threadIdx.y;
    if (left + x >= plane.width || top + y >= plane.height) return;
    int sum = 128;
    for (int i = 0; i < 5; ++i) {
        for (int j = 0; j < 5; ++j) sum += weights[i] * weights[j] * tile[y + i][x + j];
    }
    out[(top + y) * plane.pitch + left + x] = sum >> 8;
}

constexpr int kStrip = 16;

// Variant 3: the blur is separable, so blurring across and then down gives the same result. A
// thread goes down a strip and keeps its last five row sums in registers. Each pixel then needs
// only one new row sum.
__global__ void blurSliding(const uint8_t* __restrict__ in, uint8_t* __restrict__ out,
                            Plane plane) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = primer::blockRow() * kStrip;
    if (x >= plane.width || top >= plane.height) return;

    unsigned sums[kStrip + 4];
#pragma unroll
    for (int i = 0; i < kStrip + 4; ++i) {
        const auto at = [&](int dx) { return pixelAt(in, plane, x + dx, top + i - 2); };
        sums[i] = weigh(at(-2), at(-1), at(0), at(1), at(2));
        if (i < 4 || top + i - 4 >= plane.height) continue;
        const unsigned sum = weigh(sums[i - 4], sums[i - 3], sums[i - 2], sums[i - 1], sums[i]);
        out[(top + i - 4) * plane.pitch + x] = (sum + 128) >> 8;
    }
}

namespace {

void launchNaive(const uint8_t* in, uint8_t* out, Plane plane) {
    const dim3 threads(kTileWidth, kTileHeight);
    for (const auto& band : primer::bandsFor(plane.width, plane.height, threads.x, threads.y)) {
        blurNaive<<<band.blocks, threads>>>(in, out, plane, static_cast<int>(band.top));
        PRIMER_CHECK_LAUNCH();
    }
}

void launchTiled(const uint8_t* in, uint8_t* out, Plane plane) {
    const dim3 threads(kTileWidth, kTileHeight);
    for (const auto& band : primer::bandsFor(plane.width, plane.height, threads.x, threads.y)) {
        blurTiled<<<band.blocks, threads>>>(in, out, plane, static_cast<int>(band.top));
        PRIMER_CHECK_LAUNCH();
    }
}

void launchSliding(const uint8_t* in, uint8_t* out, Plane plane) {
    constexpr int kThreads = 128;
    const dim3 blocks = primer::gridFor(plane.width, plane.height, kThreads, kStrip);
    blurSliding<<<blocks, kThreads>>>(in, out, plane);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<StencilLaunch>> blurVariants() {
    return {{"naive", launchNaive},
            {"tiled", launchTiled},
            {"sliding", launchSliding},
            {"packed", launchPackedBlur}};
}

}  // namespace image_filter
