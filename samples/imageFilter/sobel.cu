#include "halo.cuh"

namespace image_filter {

// `at(dx, dy)` gives a neighbour, from wherever the kernel keeps them.
template <typename Neighbour>
__device__ uint8_t edgeStrength(Neighbour at) {
    const int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    const int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    return min(255, __float2int_rn(sqrtf(float(across * across + down * down))));
}

// Variant 1: each thread loads its eight neighbours from global memory.
__global__ void sobelNaive(const uint8_t* in, uint8_t* out, Plane plane, int firstRow) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = firstRow + blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= plane.width || y >= plane.height) return;
    out[y * plane.pitch + x] =
        edgeStrength([&](int dx, int dy) { return pixelAt(in, plane, x + dx, y + dy); });
}

// Variant 2: the neighbours come from a tile in shared memory.
__global__ void sobelTiled(const uint8_t* in, uint8_t* out, Plane plane, int firstRow) {
    __shared__ int tile[kTileHeight + 2][kTileWidth + 2];
    const int left = blockIdx.x * kTileWidth;
    const int top = firstRow + blockIdx.y * kTileHeight;
    loadWithHalo<1>(in, plane, left, top, tile);

    const int x = threadIdx.x;
    const int y = threadIdx.y;
    if (left + x >= plane.width || top + y >= plane.height) return;
    out[(top + y) * plane.pitch + left + x] =
        edgeStrength([&](int dx, int dy) { return tile[y + 1 + dy][x + 1 + dx]; });
}

constexpr int kStrip = 8;

// Variant 3: a thread goes down a strip and keeps the last two rows, so each pixel needs only three
// new loads.
__global__ void sobelSliding(const uint8_t* __restrict__ in, uint8_t* __restrict__ out,
                             Plane plane) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = primer::blockRow() * kStrip;
    if (x >= plane.width || top >= plane.height) return;

    int rows[kStrip + 2][3];
#pragma unroll
    for (int i = 0; i < kStrip + 2; ++i) {
        for (int dx = -1; dx <= 1; ++dx) rows[i][dx + 1] = pixelAt(in, plane, x + dx, top + i - 1);
        if (i < 2 || top + i - 2 >= plane.height) continue;
        out[(top + i - 2) * plane.pitch + x] =
            edgeStrength([&](int dx, int dy) { return rows[i - 1 + dy][dx + 1]; });
    }
}

namespace {

void launchSobelNaive(const uint8_t* in, uint8_t* out, Plane plane) {
    const dim3 threads(kTileWidth, kTileHeight);
    for (const auto& band : primer::bandsFor(plane.width, plane.height, threads.x, threads.y)) {
        sobelNaive<<<band.blocks, threads>>>(in, out, plane, static_cast<int>(band.top));
        PRIMER_CHECK_LAUNCH();
    }
}

void launchSobelTiled(const uint8_t* in, uint8_t* out, Plane plane) {
    const dim3 threads(kTileWidth, kTileHeight);
    for (const auto& band : primer::bandsFor(plane.width, plane.height, threads.x, threads.y)) {
        sobelTiled<<<band.blocks, threads>>>(in, out, plane, static_cast<int>(band.top));
        PRIMER_CHECK_LAUNCH();
    }
}

void launchSobelSliding(const uint8_t* in, uint8_t* out, Plane plane) {
    constexpr int kThreads = 128;
    sobelSliding<<<primer::gridFor(plane.width, plane.height, kThreads, kStrip), kThreads>>>(
        in, out, plane);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<StencilLaunch>> sobelVariants() {
    return {
        {"naive", launchSobelNaive}, {"tiled", launchSobelTiled}, {"sliding", launchSobelSliding}};
}

}  // namespace image_filter
