#include "engine/step.hpp"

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
    ShortVector bits{};
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i)
        bits |= (reinterpret_cast<const ShortVector*>(predicate)[i] & 1) << 4 * i;
    return bits[0] | static_cast<Lanes>(bits[1]) << 1 | static_cast<Lanes>(bits[2]) << 2 |
           static_cast<Lanes>(bits[3]) << 3;
}

#ifdef __x86_64__
bool hasAvx2() {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

}  // namespace primer::emulator
