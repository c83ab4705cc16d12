// cuRAND's two generators, as streams of 32-bit words, and the uniform and normal numbers that it
// makes of the words.
//
// XORWOW is from Marsaglia, "Xorshift RNGs" (2003). Philox is from Salmon and others, "Parallel
// random numbers: as easy as 1, 2, 3" (2011).
#pragma once

#include <math.h>

#include "vector_types.h"

namespace primer {
namespace emulator {

struct Xorwow {
    unsigned counter;
    unsigned words[5];
};

const unsigned kXorwowIncrement = 362437;

// Marsaglia's first state, mixed with each half of the seed in the way that gives cuRAND's numbers.
PRIMER_HOST_DEVICE Xorwow seededXorwow(unsigned long long seed) {
    const unsigned low = (static_cast<unsigned>(seed) ^ 0xaad26b49U) * 1099087573U;
    const unsigned high = (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
    return {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
}

Xorwow skipped(Xorwow engine, unsigned long long subsequences, unsigned long long steps);

// This needs large tables, so a kernel asks the engine to call the function above.
#ifdef __CUDACC__
PRIMER_DEVICE Xorwow skipped(Xorwow engine, unsigned long long subsequences,
                             unsigned long long steps) {
    unsigned* words = engine.words;
    asm("primer.xorwow.skip {%0, %1, %2, %3, %4, %5}, {%0, %1, %2, %3, %4, %5}, %6, %7;"
        : "+r"(engine.counter), "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3]),
          "+r"(words[4])
        : "l"(subsequences), "l"(steps));
    return engine;
}
#endif

PRIMER_HOST_DEVICE unsigned nextWord(Xorwow& engine) {
    const Xorwow old = engine;
    const unsigned oldest = old.words[0] ^ (old.words[0] >> 2);
    const unsigned newest = old.words[4] ^ (old.words[4] << 4) ^ oldest ^ (oldest << 1);
    const Xorwow next = {old.counter + kXorwowIncrement,
                         {old.words[1], old.words[2], old.words[3], old.words[4], newest}};
    engine = next;
    return newest + next.counter;
}

// Philox encrypts a 128-bit counter, so skipping ahead is an addition.
struct Philox {
    unsigned counter[4];  // the upper half numbers the subsequence
    unsigned block[4];    // the counter, encrypted
    unsigned key[2];
    unsigned used;  // words of the block
};

PRIMER_HOST_DEVICE uint4 encryptedCounter(const Philox& engine) {
    uint4 block = {engine.counter[0], engine.counter[1], engine.counter[2], engine.counter[3]};
    for (unsigned round = 0; round < 10; ++round) {
        const unsigned long long first = 0xD2511F53ULL * block.x;
        const unsigned long long second = 0xCD9E8D57ULL * block.z;
        block = {unsigned(second >> 32) ^ block.y ^ (engine.key[0] + round * 0x9E3779B9),
                 unsigned(second),
                 unsigned(first >> 32) ^ block.w ^ (engine.key[1] + round * 0xBB67AE85),
                 unsigned(first)};
    }
    return block;
}

PRIMER_HOST_DEVICE Philox skipped(Philox engine, unsigned long long subsequences,
                                  unsigned long long steps) {
    const unsigned words = engine.used + steps % 4;
    const unsigned long long blocks = steps / 4 + words / 4;
    unsigned long long halves[2];
    __builtin_memcpy(halves, engine.counter, sizeof(halves));
    halves[0] += blocks;
    halves[1] += subsequences + (halves[0] < blocks ? 1 : 0);
    __builtin_memcpy(engine.counter, halves, sizeof(halves));
    engine.used = words % 4;
    const uint4 block = encryptedCounter(engine);
    __builtin_memcpy(engine.block, &block, sizeof(block));
    return engine;
}

PRIMER_HOST_DEVICE Philox seededPhilox(unsigned long long seed) {
    return skipped(Philox{{}, {}, {unsigned(seed), unsigned(seed >> 32)}, 0}, 0, 0);
}

PRIMER_HOST_DEVICE unsigned nextWord(Philox& engine) {
    const uint4 block = {engine.block[0], engine.block[1], engine.block[2], engine.block[3]};
    const unsigned used = engine.used;
    if (used == 3) {
        engine = skipped(engine, 0, 1);
        return block.w;
    }
    engine.used = used + 1;
    return used == 0 ? block.x : used == 1 ? block.y : block.z;
}

// Each is above 0, so its logarithm exists. Rounding can make it 1.
PRIMER_HOST_DEVICE float uniformFloat(unsigned word) {
    return (static_cast<float>(word) + 0.5f) / 4294967296.0f;
}
PRIMER_HOST_DEVICE double uniformDouble(unsigned word) {
    return (word + 1.0) / 4294967296.0;
}
PRIMER_HOST_DEVICE double uniformDouble(unsigned low, unsigned high) {
    const unsigned long long bits = low ^ (static_cast<unsigned long long>(high) << 21);
    return (static_cast<double>(bits) + 0.5) / 9007199254740992.0;
}

// The Box-Muller transform makes two normal numbers from two uniform ones.
PRIMER_HOST_DEVICE float2 boxMuller(float forRadius, unsigned forAngle) {
    const float radius = sqrtf(-2 * logf(forRadius));
    const auto step = static_cast<float>(2 * M_PI / 4294967296.0);
    const float angle = fmaf(static_cast<float>(forAngle), step, step / 2);
    return {radius * sinf(angle), radius * cosf(angle)};
}
PRIMER_HOST_DEVICE double2 boxMuller(double forRadius, double forAngle) {
    const double radius = sqrt(-2 * log(forRadius));
    const double angle = 2 * M_PI * forAngle;
    return {radius * sin(angle), radius * cos(angle)};
}

// What the second of such a pair was kept for.
enum class Spare { None, Normal, LogNormal };

template <typename Engine>
PRIMER_HOST_DEVICE double nextUniformDouble(Engine& engine) {
    const unsigned low = nextWord(engine);
    return uniformDouble(low, nextWord(engine));
}

template <typename Engine>
PRIMER_HOST_DEVICE float2 nextNormalFloats(Engine& engine) {
    const float first = uniformFloat(nextWord(engine));
    return boxMuller(first, nextWord(engine));
}

template <typename Engine>
PRIMER_HOST_DEVICE double2 nextNormalDoubles(Engine& engine) {
    const double first = nextUniformDouble(engine);
    return boxMuller(first, nextUniformDouble(engine));
}

}  // namespace emulator
}  // namespace primer
