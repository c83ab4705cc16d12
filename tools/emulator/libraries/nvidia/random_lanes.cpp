#include "libraries/nvidia/random_lanes.hpp"

#include <array>
#include <vector>

#include "emulator/random_distributions.h"

namespace primer::emulator {
namespace {

bool comesInPairs(Distribution distribution) {
    return distribution == Distribution::Normal || distribution == Distribution::NormalDouble;
}

// Stores the next number, or the next pair.
template <typename Engine>
void draw(Engine& engine, Distribution distribution, double* numbers) {
    if (distribution == Distribution::Bits) {
        numbers[0] = nextWord(engine);
    } else if (distribution == Distribution::Uniform) {
        numbers[0] = uniformFloat(nextWord(engine));
    } else if (distribution == Distribution::UniformDouble) {
        numbers[0] = nextUniformDouble(engine);
    } else if (distribution == Distribution::Normal) {
        const float2 pair = nextNormalFloats(engine);
        numbers[0] = pair.x;
        numbers[1] = pair.y;
    } else {
        const double2 pair = nextNormalDoubles(engine);
        numbers[0] = pair.x;
        numbers[1] = pair.y;
    }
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

// A lane's turn gives one number, or one pair.
class XorwowLanes final : public RandomLanes {
public:
    XorwowLanes(uint64_t seed, uint64_t position)
        : engines_(enginesAt(seededXorwow(seed), kLanes, position, 1)) {}

    void generate(uint64_t position, Distribution distribution, size_t count,
                  const std::function<void(double)>& take) override {
        const size_t perTurn = comesInPairs(distribution) ? 2 : 1;
        for (size_t turn = 0; turn < count / perTurn; ++turn) {
            std::array<double, 2> numbers{};
            draw(engines_[(position + turn) % kLanes], distribution, numbers.data());
            for (size_t at = 0; at < perTurn; ++at) take(numbers[at]);
        }
    }

private:
    static constexpr size_t kLanes = 4096;

    std::vector<Xorwow> engines_;
};

// A lane's turn gives four numbers. It moves on only when the last of them is taken.
class PhiloxLanes final : public RandomLanes {
public:
    PhiloxLanes(uint64_t seed, uint64_t position)
        : engines_(enginesAt(seededPhilox(seed), kLanes, position / kPerTurn, kPerTurn)) {}

    void generate(uint64_t position, Distribution distribution, size_t count,
                  const std::function<void(double)>& take) override {
        while (count > 0) {
            Philox& lane = engines_[position / kPerTurn % kLanes];
            Philox engine = lane;
            std::array<double, kPerTurn> numbers{};
            for (size_t at = 0; at < kPerTurn; at += comesInPairs(distribution) ? 2 : 1)
                draw(engine, distribution, &numbers[at]);
            for (size_t at = position % kPerTurn; at < kPerTurn && count > 0; ++at) {
                take(numbers[at]);
                ++position;
                --count;
            }
            if (position % kPerTurn == 0) lane = engine;
        }
    }

private:
    static constexpr size_t kLanes = 65536;
    static constexpr unsigned kPerTurn = 4;

    std::vector<Philox> engines_;
};

}  // namespace

std::shared_ptr<RandomLanes> lanesAt(RandomEngine engine, uint64_t seed, uint64_t position) {
    if (engine == RandomEngine::Xorwow) return std::make_shared<XorwowLanes>(seed, position);
    return std::make_shared<PhiloxLanes>(seed, position);
}

size_t numbersPerPosition(RandomEngine engine, Distribution distribution) {
    return engine == RandomEngine::Xorwow && comesInPairs(distribution) ? 2 : 1;
}

}  // namespace primer::emulator
