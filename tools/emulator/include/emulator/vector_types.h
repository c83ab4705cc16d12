// float4 and its kin, aligned as on a GPU, and dim3.
#pragma once

#include "qualifiers.h"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
// clang-format off
#define PRIMER_VECTOR_TYPES(name, T)                                                      \
    struct name##1 { T x; };                                                              \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                    \
    struct name##3 { T x, y, z; };                                                        \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };         \
    PRIMER_HOST_DEVICE name##1 make_##name##1(T x) { return {x}; }                        \
    PRIMER_HOST_DEVICE name##2 make_##name##2(T x, T y) { return {x, y}; }                \
    PRIMER_HOST_DEVICE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }        \
    PRIMER_HOST_DEVICE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

PRIMER_VECTOR_TYPES(char, signed char)
PRIMER_VECTOR_TYPES(uchar, unsigned char)
PRIMER_VECTOR_TYPES(short, short)
PRIMER_VECTOR_TYPES(ushort, unsigned short)
PRIMER_VECTOR_TYPES(int, int)
PRIMER_VECTOR_TYPES(uint, unsigned)
PRIMER_VECTOR_TYPES(long, long)
PRIMER_VECTOR_TYPES(ulong, unsigned long)
PRIMER_VECTOR_TYPES(longlong, long long)
PRIMER_VECTOR_TYPES(ulonglong, unsigned long long)
PRIMER_VECTOR_TYPES(float, float)
PRIMER_VECTOR_TYPES(double, double)

// CUDA 13's names for four 64-bit numbers say their alignment.
#define PRIMER_ALIGNED(name, T, bytes)                          \
    struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; }; \
    PRIMER_HOST_DEVICE name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { return {x, y, z, w}; }
#define PRIMER_WIDE(name, T) PRIMER_ALIGNED(name, T, 16) PRIMER_ALIGNED(name, T, 32)
PRIMER_WIDE(long, long) PRIMER_WIDE(ulong, unsigned long) PRIMER_WIDE(double, double)
PRIMER_WIDE(longlong, long long) PRIMER_WIDE(ulonglong, unsigned long long)

struct dim3 {
    unsigned x, y, z;

    PRIMER_HOST_DEVICE constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
        : x(vx), y(vy), z(vz) {}
    PRIMER_HOST_DEVICE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    PRIMER_HOST_DEVICE constexpr operator uint3() const { return uint3{x, y, z}; }

    // From threadIdx, blockDim and their kin.
    template <typename T, typename = typename T::IsBuiltInVariable>
    PRIMER_DEVICE dim3(const T& v) : x(v.x), y(v.y), z(v.z) {}
};
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
