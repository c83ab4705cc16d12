// The order in which cuRAND's host API gives out numbers. It runs many subsequences side by side,
// here called lanes, and takes a group of numbers from each in turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace primer::emulator {

enum class RandomEngine { Xorwow, Philox };

enum class Distribution { Bits, Uniform, UniformDouble, Normal, NormalDouble };

class RandomLanes {
public:
    virtual ~RandomLanes() = default;

    // Gives `count` numbers to `take`, from a position on. A double holds each of them exactly.
    virtual void generate(uint64_t position, Distribution distribution, size_t count,
                          const std::function<void(double)>& take) = 0;
};

// As they are once the numbers before `position` have been taken.
std::shared_ptr<RandomLanes> lanesAt(RandomEngine engine, uint64_t seed, uint64_t position);

// How many numbers count as one position. XORWOW counts a pair of normal numbers as one.
size_t numbersPerPosition(RandomEngine engine, Distribution distribution);

}  // namespace primer::emulator
