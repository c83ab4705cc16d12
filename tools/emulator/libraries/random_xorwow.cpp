// Skips ahead in XORWOW.
//
// A step only shifts and XORs the 160 bits of the five words, so it is a linear map: a matrix of
// bits. Squaring that matrix again and again gives the maps for 2, 4, 8... steps.
#include <cstring>

#include "emulator/random_numbers.h"
#include "engine/actions.hpp"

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
                Xorwow alone{};
                alone.words[nibble / 8] = value << (nibble % 8 * 4);
                images_[nibble][value] = function(alone);
            }
        }
    }

    // Leaves the counter alone.
    Xorwow operator()(const Xorwow& engine) const {
        Xorwow image{engine.counter, {}};
        for (int nibble = 0; nibble < kNibbles; ++nibble) {
            const Xorwow& term = images_[nibble][engine.words[nibble / 8] >> (nibble % 8 * 4) & 15];
#pragma GCC unroll 5
            for (int word = 0; word < kWords; ++word) image.words[word] ^= term.words[word];
        }
        return image;
    }

private:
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

Xorwow jumped(Xorwow engine, unsigned long long count, int unitLog2) {
    if (count == 0) return engine;
    static const Jumps jumps;
    for (; count != 0; count &= count - 1)
        engine = jumps.maps[unitLog2 + __builtin_ctzll(count)](engine);
    return engine;
}

// Thread after thread asks for the next subsequence, which is one jump from the last answer.
Xorwow atSubsequence(const Xorwow& start, unsigned long long number) {
    static thread_local Xorwow lastStart{};
    static thread_local Xorwow lastAnswer{};
    static thread_local unsigned long long lastNumber = 0;
    const bool followsLast =
        number - 1 == lastNumber && std::memcmp(&start, &lastStart, sizeof(start)) == 0;
    lastAnswer =
        jumped(followsLast ? lastAnswer : start, followsLast ? 1 : number, kSubsequenceLog2);
    lastStart = start;
    lastNumber = number;
    return lastAnswer;
}

}  // namespace

Xorwow skipped(Xorwow engine, unsigned long long subsequences, unsigned long long steps) {
    // Over a whole subsequence, the counter comes round to where it was.
    if (subsequences != 0) engine = atSubsequence(engine, subsequences);
    engine.counter += kXorwowIncrement * static_cast<unsigned>(steps);
    return jumped(engine, steps, 0);
}

// {state}, {state}, subsequences, steps
void actions::skipXorwow(Step& step) {
    constexpr int kState = 1 + kWords;
    forEachLane(step.lanes, [&](unsigned lane) {
        Xorwow engine{step.values(kState)[lane], {}};
        for (int word = 0; word < kWords; ++word)
            engine.words[word] = step.values(kState + 1 + word)[lane];
        engine = skipped(engine, step.bits(2 * kState, lane), step.bits(2 * kState + 1, lane));
        step.set(0, lane, engine.counter);
        for (int word = 0; word < kWords; ++word) step.set(1 + word, lane, engine.words[word]);
    });
}

}  // namespace primer::emulator
