// Each inner loop runs along a row with no test for the edges, so the compiler can vectorise it.
#include "cpu_filters.hpp"

#include <algorithm>
#include <cmath>

namespace image_filter {
namespace {

const uint8_t* rowAt(const Pixels& pixels, int width, int height, int y) {
    return &pixels[static_cast<size_t>(std::clamp(y, 0, height - 1)) * width];
}

// A row of partial sums, with room to repeat its ends.
class PaddedRow {
public:
    explicit PaddedRow(int width) : sums_(width + 2 * kPadding) {}

    int16_t* data() { return sums_.data() + kPadding; }

    void repeatEnds() {
        std::fill_n(sums_.begin(), kPadding, sums_[kPadding]);
        std::fill_n(sums_.rbegin(), kPadding, sums_.rbegin()[kPadding]);
    }

private:
    static constexpr int kPadding = 2;
    std::vector<int16_t> sums_;
};

}  // namespace

void greyOnCpu(const Pixels& rgb, Pixels& grey) {
    const uint8_t* from = rgb.data();
    for (uint8_t& pixel : grey) {
        pixel = static_cast<uint8_t>((77 * from[0] + 150 * from[1] + 29 * from[2] + 128) >> 8);
        from += 3;
    }
}

// The blur is separable: first down, then across.
void blurOnCpu(const Pixels& in, Pixels& out, int width, int height) {
    PaddedRow padded(width);
    int16_t* sums = padded.data();
    for (int y = 0; y < height; ++y) {
        const auto row = [&](int dy) { return rowAt(in, width, height, y + dy); };
        const uint8_t *a = row(-2), *b = row(-1), *c = row(0), *d = row(1), *e = row(2);
        for (int x = 0; x < width; ++x)
            sums[x] = static_cast<int16_t>(a[x] + 4 * (b[x] + d[x]) + 6 * c[x] + e[x]);
        padded.repeatEnds();
        uint8_t* result = &out[static_cast<size_t>(y) * width];
        for (int x = 0; x < width; ++x) {
            const auto sum = static_cast<uint16_t>(sums[x - 2] + 4 * (sums[x - 1] + sums[x + 1]) +
                                                   6 * sums[x] + sums[x + 2] + 128);
            result[x] = static_cast<uint8_t>(sum >> 8);
        }
    }
}

// So is each of the two gradients.
void sobelOnCpu(const Pixels& in, Pixels& out, int width, int height) {
    PaddedRow paddedSums(width);
    PaddedRow paddedDifferences(width);
    int16_t* sums = paddedSums.data();
    int16_t* differences = paddedDifferences.data();
    for (int y = 0; y < height; ++y) {
        const auto row = [&](int dy) { return rowAt(in, width, height, y + dy); };
        const uint8_t *above = row(-1), *here = row(0), *below = row(1);
        for (int x = 0; x < width; ++x) {
            sums[x] = static_cast<int16_t>(above[x] + 2 * here[x] + below[x]);
            differences[x] = static_cast<int16_t>(below[x] - above[x]);
        }
        paddedSums.repeatEnds();
        paddedDifferences.repeatEnds();
        uint8_t* result = &out[static_cast<size_t>(y) * width];
        for (int x = 0; x < width; ++x) {
            const int across = sums[x + 1] - sums[x - 1];
            const int down = differences[x - 1] + 2 * differences[x] + differences[x + 1];
            const float length = std::sqrt(static_cast<float>(across * across + down * down));
            // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround is slow.
            result[x] = static_cast<uint8_t>(std::min(static_cast<int>(length + 0.5F), 255));
        }
    }
}

}  // namespace image_filter
