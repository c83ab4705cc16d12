// Philox4x32-10 encrypts a 128-bit counter, so skipping ahead is an addition.
#include <cstdint>

#include "emulator/random_engines.h"

namespace primer::emulator {
namespace {

void encryptCounter(Philox& engine) {
    unsigned* block = engine.block;
    for (int word = 0; word < 4; ++word) block[word] = engine.counter[word];
    for (unsigned round = 0; round < 10; ++round) {
        const uint64_t first = uint64_t{0xD2511F53} * block[0];
        const uint64_t second = uint64_t{0xCD9E8D57} * block[2];
        block[0] = (second >> 32) ^ block[1] ^ (engine.key[0] + round * 0x9E3779B9);
        block[1] = second;
        block[2] = (first >> 32) ^ block[3] ^ (engine.key[1] + round * 0xBB67AE85);
        block[3] = first;
    }
}

}  // namespace

Philox seededPhilox(unsigned long long seed) {
    Philox engine{{}, {}, {static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32)}, 0};
    encryptCounter(engine);
    return engine;
}

// The counter's upper half numbers the subsequence.
Philox skipped(Philox engine, unsigned long long subsequences, unsigned long long steps) {
    const __uint128_t words = __uint128_t{steps} + engine.used;
    __uint128_t counter = (__uint128_t{subsequences} << 64) + words / 4;
    for (int word = 0; word < 4; ++word) counter += __uint128_t{engine.counter[word]} << 32 * word;
    for (int word = 0; word < 4; ++word) engine.counter[word] = counter >> 32 * word;
    engine.used = words % 4;
    encryptCounter(engine);
    return engine;
}

}  // namespace primer::emulator
