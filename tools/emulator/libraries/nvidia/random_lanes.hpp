// The order in which cuRAND's host API gives out numbers. It runs many subsequences side by side,
// here called lanes, and takes a group of numbers from each in turn.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "emulator/random_numbers.h"

namespace primer::emulator {

enum class Distribution { Bits, Uniform, UniformDouble, Normal, NormalDouble };

inline size_t numbersPerDraw(Distribution distribution) {
    return distribution >= Distribution::Normal ? 2 : 1;
}

// The next number, or the next pair. A double holds each of them exactly.
template <typename Engine>
double2 draw(Engine& engine, Distribution distribution) {
    if (distribution == Distribution::Bits) return {static_cast<double>(nextWord(engine)), 0};
    if (distribution == Distribution::Uniform) return {uniformFloat(nextWord(engine)), 0};
    if (distribution == Distribution::UniformDouble) return {nextUniformDouble(engine), 0};
    if (distribution == Distribution::NormalDouble) return nextNormalDoubles(engine);
    const float2 pair = nextNormalFloats(engine);
    return {pair.x, pair.y};
}

// Every lane has had the same number of turns, but those before `turn` have had one more.
template <typename Engine>
std::vector<Engine> enginesAt(Engine first, size_t lanes, uint64_t turn, unsigned wordsPerTurn) {
    std::vector<Engine> engines{skipped(first, 0, turn / lanes * wordsPerTurn)};
    while (engines.size() < lanes) engines.push_back(skipped(engines.back(), 1, 0));
    for (size_t lane = 0; lane < turn % lanes; ++lane)
        engines[lane] = skipped(engines[lane], 0, wordsPerTurn);
    return engines;
}

// Gives `count` numbers to `take`, from a position on.
using TakeNumber = std::function<void(double)>;
using RandomLanes =
    std::function<void(uint64_t position, Distribution, size_t count, const TakeNumber& take)>;

// As they are once the numbers before `start` have been taken. A lane's turn gives one number, or
// one pair, and counts as one position.
inline RandomLanes xorwowLanes(uint64_t seed, uint64_t start) {
    return [lanes = enginesAt(seededXorwow(seed), 4096, start, 1)](
               uint64_t position, Distribution kind, size_t count, const TakeNumber& take) mutable {
        for (; count > 0; count -= numbersPerDraw(kind)) {
            const double2 numbers = draw(lanes[position++ % lanes.size()], kind);
            take(numbers.x);
            if (numbersPerDraw(kind) == 2) take(numbers.y);
        }
    };
}

// A lane's turn gives four numbers. It moves on only when the last of them is taken.
inline RandomLanes philoxLanes(uint64_t seed, uint64_t start) {
    return [lanes = enginesAt(seededPhilox(seed), 65536, start / 4, 4)](
               uint64_t position, Distribution kind, size_t count, const TakeNumber& take) mutable {
        while (count > 0) {
            Philox& lane = lanes[position / 4 % lanes.size()];
            Philox engine = lane;
            std::array<double, 4> numbers{};
            for (size_t at = 0; at < 4; at += numbersPerDraw(kind)) {
                const double2 drawn = draw(engine, kind);
                numbers[at] = drawn.x;
                if (numbersPerDraw(kind) == 2) numbers[at + 1] = drawn.y;
            }
            for (size_t at = position % 4; at < 4 && count > 0; ++at, ++position, --count)
                take(numbers[at]);
            if (position % 4 == 0) lane = engine;
        }
    };
}

}  // namespace primer::emulator
