#include "engine/step.hpp"

namespace primer::emulator {
namespace {

// With a table in place of a shift, every CPU can work on several lanes at once.
template <typename Word>
constexpr PerLane<Word> kLaneBits = [] {
    PerLane<Word> bits{};
    for (unsigned lane = 0; lane < kLanes; ++lane) bits[lane] = Word{1} << lane;
    return bits;
}();

template <typename Word>
void blendWords(Word* __restrict to, const Word* __restrict from, Lanes lanes) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Word keep = (lanes & kLaneBits<uint32_t>[lane]) == 0 ? ~Word{0} : 0;
        to[lane] = (to[lane] & keep) | (from[lane] & ~keep);
    }
}

}  // namespace

void blend(uint32_t* to, const uint32_t* from, Lanes lanes) {
    blendWords(to, from, lanes);
}

void blend(uint64_t* to, const uint64_t* from, Lanes lanes) {
    blendWords(to, from, lanes);
}

Lanes lanesWhere(const uint32_t* predicate) {
    Lanes lanes = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
        lanes |= kLaneBits<uint32_t>[lane] & -static_cast<uint32_t>(predicate[lane] != 0);
    return lanes;
}

#ifdef __x86_64__
bool hasAvx2() {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

}  // namespace primer::emulator
