// Arithmetic on four pixels that share a 32-bit word. No sum passes 255 x 256 + 128, so a word can
// hold two sums, and nothing ever carries from one half into the other.
#pragma once

#include "halo.cuh"

namespace image_filter {

// The row sums of a word's pixels 0 and 2, and of its pixels 1 and 3.
struct Pairs {
    unsigned even;
    unsigned odd;
};

inline __device__ Pairs blurAcross(unsigned before, unsigned word, unsigned after) {
    constexpr unsigned kLowBytes = 0x00ff00ff;
    const unsigned early = __funnelshift_r(before, word, 16);  // pixels -2 to 1
    const unsigned late = __funnelshift_r(word, after, 16);    // pixels 2 to 5
    // Each of these holds pixels n and n + 2, for n from -2 to 3.
    const unsigned p[6] = {early & kLowBytes,     early >> 8 & kLowBytes, word & kLowBytes,
                           word >> 8 & kLowBytes, late & kLowBytes,       late >> 8 & kLowBytes};
    return {weigh(p[0], p[1], p[2], p[3], p[4]), weigh(p[1], p[2], p[3], p[4], p[5])};
}

inline __device__ unsigned blurDown(const Pairs* rows) {
    constexpr unsigned kRounding = 0x00800080;
    const unsigned even =
        weigh(rows[0].even, rows[1].even, rows[2].even, rows[3].even, rows[4].even) + kRounding;
    const unsigned odd =
        weigh(rows[0].odd, rows[1].odd, rows[2].odd, rows[3].odd, rows[4].odd) + kRounding;
    return __byte_perm(even, odd, 0x7351);  // the high byte of each sum, back in order
}

// Where to load the four pixels from `first` on, and how to rearrange that word so that the border
// repeats. A thread works this out once. Threads at an edge then run the same code as the rest.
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

}  // namespace image_filter
