#include "halo.cuh"

namespace image_filter {

// Constant memory is fastest when, as here, all the threads of a warp read the same element.
__constant__ int weights[5] = {1, 4, 6, 4, 1};

// Rung 1: 25 neighbours from global memory. The weights add up to 16 each way, so to 256 in all.
__global__ void blurNaive(const uint8_t* in, uint8_t* out, Plane plane) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = primer::blockRow() * blockDim.y + threadIdx.y;
    if (x >= plane.width || y >= plane.height) return;

    int sum = 128;  // rounds to nearest
    for (int i = 0; i < 5; ++i) {
        for (int j = 0; j < 5; ++j)
            sum += weights[i] * weights[j] * pixelAt(in, plane, x + j - 2, y + i - 2);
    }
    out[y * plane.pitch + x] = sum >> 8;
}

// Rung 2: the block loads each pixel it needs once, into shared memory.
__global__ void blurTiled(const uint8_t* in, uint8_t* out, Plane plane) {
    __shared__ int tile[kTileHeight + 4][kTileWidth + 4];
    const int left = blockIdx.x * kTileWidth;
    const int top = primer::blockRow() * kTileHeight;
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

__device__ unsigned weigh(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e) {
    return a + 4 * (b + d) + 6 * c + e;
}

// Rung 3: blurring across and then down gives the same result. A thread goes down a strip and keeps
// its last five row sums in registers, so a pixel needs one new row sum, not five.
template <int kStrip>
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

// Rung 4: move pixels four to a word, and add them two to a word. No sum passes 255 x 256 + 128,
// so each half of a word holds one, and nothing ever carries from one half into the other.

// The row sums of a word's pixels 0 and 2, and of its pixels 1 and 3.
struct Pairs {
    unsigned even;
    unsigned odd;
};

__device__ Pairs blurAcross(unsigned before, unsigned word, unsigned after) {
    constexpr unsigned kLowBytes = 0x00ff00ff;
    const unsigned early = __funnelshift_r(before, word, 16);  // pixels -2 to 1
    const unsigned late = __funnelshift_r(word, after, 16);    // pixels 2 to 5
    // Each of these holds pixels n and n + 2, for n from -2 to 3.
    const unsigned p[6] = {early & kLowBytes,     early >> 8 & kLowBytes, word & kLowBytes,
                           word >> 8 & kLowBytes, late & kLowBytes,       late >> 8 & kLowBytes};
    return {weigh(p[0], p[1], p[2], p[3], p[4]), weigh(p[1], p[2], p[3], p[4], p[5])};
}

__device__ unsigned blurDown(const Pairs* rows) {
    constexpr unsigned kRounding = 0x00800080;
    const unsigned even =
        weigh(rows[0].even, rows[1].even, rows[2].even, rows[3].even, rows[4].even) + kRounding;
    const unsigned odd =
        weigh(rows[0].odd, rows[1].odd, rows[2].odd, rows[3].odd, rows[4].odd) + kRounding;
    return __byte_perm(even, odd, 0x7351);  // the high byte of each sum, back in order
}

// Where to load the four pixels from `first` on, and how to rearrange that word so that the border
// repeats. Worked out once, this lets threads at an edge run the same code as the rest.
struct WordSource {
    int offset = 0;
    unsigned order = 0;

    WordSource() = default;
    __device__ WordSource(int first, int width) : offset(clampTo(first, width) / 4 * 4) {
        for (int n = 0; n < 4; ++n) order |= (clampTo(first + n, width) - offset) << 4 * n;
    }

    __device__ unsigned load(const uint8_t* row) const {
        return __byte_perm(*reinterpret_cast<const unsigned*>(row + offset), 0, order);
    }
};

template <int kStrip>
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

namespace {

template <StencilLaunch* kKernel, int kPixelsAcross, int kStrip>
void launchForEachStrip(const uint8_t* in, uint8_t* out, Plane plane) {
    constexpr int kThreads = 128;
    const dim3 blocks =
        primer::gridFor(plane.width, plane.height, kThreads * kPixelsAcross, kStrip);
    kKernel<<<blocks, kThreads>>>(in, out, plane);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<StencilLaunch>> blurVariants() {
    return {{"naive", launchForEachPixel<blurNaive>},
            {"tiled", launchForEachPixel<blurTiled>},
            {"sliding", launchForEachStrip<blurSliding<16>, 1, 16>},
            {"packed", launchForEachStrip<blurPacked<12>, 8, 12>}};
}

}  // namespace image_filter
