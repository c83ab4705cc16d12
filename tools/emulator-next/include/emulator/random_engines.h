// cuRAND's two generators, as streams of 32-bit words.
//
// XORWOW is from Marsaglia, "Xorshift RNGs" (2003). Philox is from Salmon and others, "Parallel
// random numbers: as easy as 1, 2, 3" (2011).
#pragma once

#include "vector_types.h"

namespace primer {
namespace emulator {

// These take and return values. So only the inlined code below touches a program's state, and the
// checker sees each such access at the program's own line.
struct Xorwow {
    unsigned counter;
    unsigned words[5];
};
Xorwow seededXorwow(unsigned long long seed);
Xorwow skipped(Xorwow engine, unsigned long long subsequences, unsigned long long steps);

struct Philox {
    unsigned counter[4];
    unsigned block[4];  // the counter, encrypted
    unsigned key[2];
    unsigned used;  // words of the block
};
Philox seededPhilox(unsigned long long seed);
Philox skipped(Philox engine, unsigned long long subsequences, unsigned long long steps);

template <typename Engine>
PRIMER_INLINE void skip(Engine& engine, unsigned long long subsequences, unsigned long long steps) {
    Engine copy = engine;
    copy = skipped(copy, subsequences, steps);
    engine = copy;
}

const unsigned kXorwowIncrement = 362437;

PRIMER_INLINE unsigned nextWord(Xorwow& engine) {
    const Xorwow old = engine;
    const unsigned oldest = old.words[0] ^ (old.words[0] >> 2);
    const unsigned newest = old.words[4] ^ (old.words[4] << 4) ^ oldest ^ (oldest << 1);
    const Xorwow next = {old.counter + kXorwowIncrement,
                         {old.words[1], old.words[2], old.words[3], old.words[4], newest}};
    engine = next;
    return newest + next.counter;
}

PRIMER_INLINE unsigned nextWord(Philox& engine) {
    Philox copy = engine;
    const unsigned word = copy.block[copy.used % 4];
    if (copy.used < 3) {
        engine.used = copy.used + 1;
    } else {
        copy = skipped(copy, 0, 1);
        engine = copy;
    }
    return word;
}

}  // namespace emulator
}  // namespace primer
