#include "engine/step.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace primer::emulator {
namespace {

// This file is compiled for any CPU, and every CPU has vectors of this size.
using ShortVector __attribute__((vector_size(16), aligned(4), may_alias)) = int32_t;

template <unsigned count>
void blendVectors(void* to, const void* from, ShortVector firstBits, Lanes lanes) {
    const ShortVector all = ShortVector{} + static_cast<int32_t>(lanes);
#pragma GCC unroll 16
    for (unsigned i = 0; i < count; ++i) {
        ShortVector& target = static_cast<ShortVector*>(to)[i];
        const ShortVector isIdle = (all & firstBits << i * kLanes / count) == 0;
        target = (target & isIdle) | (static_cast<const ShortVector*>(from)[i] & ~isIdle);
    }
}

}  // namespace

void blend(uint32_t* to, const uint32_t* from, Lanes lanes) {
    blendVectors<8>(to, from, ShortVector{1, 2, 4, 8}, lanes);
}

void blend(uint64_t* to, const uint64_t* from, Lanes lanes) {
    blendVectors<16>(to, from, ShortVector{1, 1, 2, 2}, lanes);
}

Lanes lanesWhere(const uint32_t* predicate) {
    Lanes lanes = 0;
#ifdef __SSE2__
    const auto* fours = reinterpret_cast<const __m128i*>(predicate);
#pragma GCC unroll 2
    for (unsigned half = 0; half < 2; ++half) {
        const auto eight = [&](unsigned i) {
            return _mm_packs_epi32(_mm_loadu_si128(fours + i), _mm_loadu_si128(fours + i + 1));
        };
        const __m128i bytes = _mm_packs_epi16(eight(4 * half), eight(4 * half + 2));
        lanes |= static_cast<Lanes>(_mm_movemask_epi8(_mm_slli_epi16(bytes, 7))) << 16 * half;
    }
#else
    for (unsigned lane = 0; lane < kLanes; ++lane) lanes |= predicate[lane] << lane;
#endif
    return lanes;
}

#ifdef __x86_64__
bool hasAvx2() {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

}  // namespace primer::emulator
