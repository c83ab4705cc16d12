#include "filters.hpp"

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace image_filter {

__device__ uint8_t greyOf(const uint8_t* rgb) {
    return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8;
}

// Variant 1: one pixel per thread. No pixel needs its neighbours, so the image is just a long row.
__global__ void greyNaive(const uint8_t* rgb, uint8_t* grey, size_t pixels) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < pixels) grey[i] = greyOf(rgb + 3 * i);
}

// The alignment tells the compiler that it may move these bytes in whole words.
template <int kBytes, int kAlignment>
struct alignas(kAlignment) Bytes {
    uint8_t at[kBytes];
};

// Variants 2 and 3: kPixels per thread. There are still three loads and one store, but each moves 4
// or 16 bytes.
template <int kPixels>
__global__ void greyWide(const uint8_t* __restrict__ rgb, uint8_t* __restrict__ grey,
                         size_t pixels) {
    const size_t first = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * kPixels;
    if (first + kPixels > pixels) {
        for (size_t i = first; i < pixels; ++i) grey[i] = greyOf(rgb + 3 * i);
        return;
    }
    const auto in = *reinterpret_cast<const Bytes<3 * kPixels, kPixels>*>(rgb + 3 * first);
    Bytes<kPixels, kPixels> out;
#pragma unroll
    for (int i = 0; i < kPixels; ++i) out.at[i] = greyOf(in.at + 3 * i);
    *reinterpret_cast<Bytes<kPixels, kPixels>*>(grey + first) = out;
}

namespace {

constexpr unsigned kThreads = 256;

void launchGreyNaive(const uint8_t* rgb, uint8_t* grey, size_t pixels) {
    greyNaive<<<primer::blocksFor(pixels, kThreads), kThreads>>>(rgb, grey, pixels);
    PRIMER_CHECK_LAUNCH();
}

template <int kPixels>
void launchGreyWide(const uint8_t* rgb, uint8_t* grey, size_t pixels) {
    const unsigned blocks = primer::blocksFor(pixels, kThreads * kPixels);
    greyWide<kPixels><<<blocks, kThreads>>>(rgb, grey, pixels);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<GreyLaunch>> greyVariants() {
    return {{"naive", launchGreyNaive},
            {"four-each", launchGreyWide<4>},
            {"sixteen-each", launchGreyWide<16>}};
}

}  // namespace image_filter
