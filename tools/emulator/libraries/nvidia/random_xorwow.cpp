// Seeds XORWOW, and skips ahead in it.
//
// A step only shifts and XORs the 160 bits of the five words, so it is a linear map: a matrix of
// bits. Squaring that matrix again and again gives the maps for 2, 4, 8... steps.
#include "emulator/random_engines.h"

namespace primer::emulator {
namespace {

constexpr int kWords = 5;
constexpr int kNibbles = 8 * kWords;
constexpr int kSubsequenceLog2 = 67;  // subsequences start 2^67 steps apart

// The image of each value of each group of four bits. That is four times as quick as bit by bit.
// It has plain arrays, because a template's code could be the program's instrumented copy.
class LinearMap {
public:
    template <typename Function>
    void tabulate(Function function) {
        for (int nibble = 0; nibble < kNibbles; ++nibble) {
            for (unsigned value = 1; value < 16; ++value) {
                const unsigned lowestBit = value & -value;
                Xorwow& image = images_[nibble][value];
                if (value == lowestBit) {
                    image.words[nibble / 8] = value << (nibble % 8 * 4);
                    image = function(image);
                } else {
                    image = images_[nibble][lowestBit];
                    add(image, images_[nibble][value - lowestBit]);
                }
            }
        }
    }

    // Leaves the counter alone.
    Xorwow operator()(const Xorwow& engine) const {
        Xorwow image{engine.counter, {}};
        for (int nibble = 0; nibble < kNibbles; ++nibble)
            add(image, images_[nibble][engine.words[nibble / 8] >> (nibble % 8 * 4) & 15]);
        return image;
    }

private:
    static void add(Xorwow& sum, const Xorwow& term) {
#pragma GCC unroll 5
        for (int word = 0; word < kWords; ++word) sum.words[word] ^= term.words[word];
    }

    Xorwow images_[kNibbles][16]{};
};

// Map n takes 2^n steps.
struct Jumps {
    Jumps() {
        maps[0].tabulate([](Xorwow engine) {
            nextWord(engine);
            return engine;
        });
        for (int power = 1; power < kSubsequenceLog2 + 64; ++power) {
            const LinearMap& half = maps[power - 1];
            maps[power].tabulate([&](const Xorwow& engine) { return half(half(engine)); });
        }
    }

    LinearMap maps[kSubsequenceLog2 + 64];
};

}  // namespace

// Marsaglia's first state, mixed with each half of the seed in the way that gives cuRAND's numbers.
Xorwow seededXorwow(unsigned long long seed) {
    const unsigned low = (static_cast<unsigned>(seed) ^ 0xaad26b49U) * 1099087573U;
    const unsigned high = (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
    return {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
}

Xorwow skipped(Xorwow engine, unsigned long long subsequences, unsigned long long steps) {
    if (subsequences == 0 && steps == 0) return engine;
    static const Jumps jumps;
    // Over a whole subsequence, the counter comes round to where it was.
    engine.counter += kXorwowIncrement * static_cast<unsigned>(steps);
    for (; steps != 0; steps &= steps - 1) engine = jumps.maps[__builtin_ctzll(steps)](engine);
    for (; subsequences != 0; subsequences &= subsequences - 1)
        engine = jumps.maps[kSubsequenceLog2 + __builtin_ctzll(subsequences)](engine);
    return engine;
}

}  // namespace primer::emulator
